"""Every class and property of the graph. To add a term, add a row, give it a shape in shapes.ttl and rebuild."""

from typing import NamedTuple


class Class(NamedTuple):
    name: str
    parent: str | None
    definition: str


class Property(NamedTuple):
    """`domain` is None where unlike classes share the property. A range in `xsd:` makes it a data property."""

    name: str
    domain: str | None
    range: str | None
    definition: str
    single: bool = False
    parent: str | None = None


STRING, DECIMAL, INTEGER, BOOLEAN, INSTANT = "xsd:string", "xsd:decimal", "xsd:integer", "xsd:boolean", "xsd:dateTime"
AGENT, EVENT = "EconomicAgent", "EconomicEvent"

# Terms of other vocabularies. OWL 2 DL wants each one declared, and the ontology imports nothing.
BORROWED = {
    "class": "prov:Entity prov:Activity prov:Agent skos:Concept "
    "oa:SpecificResource oa:Selector oa:TextQuoteSelector oa:TextPositionSelector",
    "object": "prov:wasDerivedFrom oa:hasSource oa:hasSelector skos:broader",
    "data": "prov:endedAtTime oa:exact oa:start oa:end",
    "annotation": "dcterms:title dcterms:identifier dcterms:issued dcterms:description dcterms:source "
    "skos:altLabel skos:definition skos:closeMatch skos:broadMatch skos:relatedMatch",
}

CLASSES = (
    # REA
    Class(AGENT, "prov:Agent", "A company, fund, public body, country or person that can own resources."),
    Class("Organisation", AGENT, "A company, fund or public body."),
    Class("Person", AGENT, "A human being."),
    Class("Place", None, "A country, region or city. One that is party to a deal is an economic agent too."),
    Class("EconomicResource", None, "Something scarce that an agent controls: money, goods, services or rights."),
    Class(EVENT, None, "A change in which agent controls a resource."),
    Class("IncrementEvent", EVENT, "An event, seen from the agent whose resources it adds to."),
    Class("DecrementEvent", EVENT, "An event, seen from the agent whose resources it takes from."),
    Class("Commitment", None, "An agent's promise of a future event."),
    Class("Agreement", None, "Commitments that agents make in return for one another."),
    Class("Exchange", None, "Events, done or intended, in which agents give one resource for another."),
    # Economic events
    Class("EventType", "skos:Concept", "A predicate: a verb, with its nouns, that names a type of economic event."),
    Class("IncrementEventType", "EventType", "A predicate whose subject gains a resource."),
    Class("DecrementEventType", "EventType", "A predicate whose subject gives up a resource."),
    Class("Frame", None, "How a predicate's arguments map to the roles in one kind of deal."),
    # Deals
    Class("Deal", "Exchange", "One transfer of money, done or intended, as all the claims about it show it."),
    Class("Acquisition", "Deal", "A purchase of, bid for or merger with a company, a unit, a stake or an asset."),
    Class("Investment", "Deal", "New money put into an organisation for a share in it."),
    Class("Loan", "Deal", "Money lent, or a line of credit."),
    Class("Contract", "Deal", "An order, or a supply, licence, service or sponsorship deal."),
    Class("Penalty", "Deal", "A fine, a settlement or damages."),
    Class("Payment", "Deal", "Any other transfer, such as a donation, a grant, a fee or a repayment."),
    Class("Step", "prov:Entity", "A point in a deal's timeline, at which its status or its price changed."),
    Class("Claim", "prov:Entity", "What one passage says about a deal."),
    Class("Relation", "prov:Entity", "A link between two entities, in the words of one passage."),
    Class("Tie", "prov:Entity", "A link that holds or once held between two entities, by all the reports of it."),
    Class("Decision", "prov:Activity", "An editor's ruling on claims or on names."),
    # Documents
    Class("Document", "prov:Entity", "A text, read or written by the system."),
    Class("NewsArticle", "Document", "A news story or a press release."),
    Class("EarningsCall", "Document", "The transcript of a company's call on its results."),
    Class("AnnualReport", "Document", "A company's report on one financial year."),
    Class("Summary", "Document", "Another document in brief."),
    Class("SummaryLine", "prov:Entity", "One bullet or sentence of a summary."),
    Class("Figure", "prov:Entity", "A number that a company gives for one metric and one period."),
)

PROPERTIES = (
    # REA
    Property("provider", None, AGENT, "The agent that gives up the resource in an event or a commitment."),
    Property("receiver", None, AGENT, "The agent that gets the resource in an event or a commitment."),
    Property("stockflow", EVENT, "EconomicResource", "The resource that the event moves."),
    Property("duality", EVENT, EVENT, "The event that happens in return for this one."),
    Property("fulfills", EVENT, "Commitment", "The promise that the event keeps."),
    Property("reciprocity", "Commitment", "Commitment", "The promise made in return for this one."),
    Property("clause", "Agreement", "Commitment", "A promise that is part of the agreement."),
    Property("event", "Exchange", EVENT, "An event that is part of the exchange."),
    Property("party", "Exchange", AGENT, "An agent with any role in the exchange."),
    Property("frame", "EventType", "Frame", "The predicate's reading in one kind of deal."),
    # Deals
    Property("payer", "Deal", AGENT, "Who pays: the buyer, investor, lender, customer or offender.", parent="party"),
    Property("payee", "Deal", AGENT, "Who is paid: the seller, investee, borrower or supplier.", parent="party"),
    Property("target", "Deal", AGENT, "The organisation that is bought, whole or in part.", parent="party"),
    Property("status", "Deal", STRING, "The latest known: proposed, agreed, completed or cancelled.", True),
    Property("amountUsd", "Deal", DECIMAL, "The amount in US dollars, derived at the rate of the deal's date.", True),
    Property("usdRateDate", "Deal", INSTANT, "The day of the exchange rate behind the amount in US dollars.", True),
    Property("claim", "Deal", "Claim", "A claim about the deal."),
    Property("bestClaim", "Deal", "Claim", "The claim whose values the deal shows.", True, "claim"),
    Property("step", "Deal", "Step", "A point in the deal's timeline."),
    Property("stepStatus", "Step", STRING, "The deal's status from this step on.", True),
    Property("stepDate", "Step", STRING, "When the step came about: YYYY, YYYY-MM or YYYY-MM-DD.", True),
    Property("stepAmount", "Step", DECIMAL, "The deal's price at this step.", True),
    Property("stepCurrency", "Step", STRING, "The ISO 4217 code of the step's amount.", True),
    # Deals and claims
    Property("predicate", None, "EventType", "The type of event that the words name.", True),
    Property("amount", None, DECIMAL, "The sum in whole units of its currency; the low end of a range.", True),
    Property("amountMax", None, DECIMAL, "The high end, when the sum is a range.", True),
    Property("currency", None, STRING, "The ISO 4217 code of the amount.", True),
    Property("qualifier", None, STRING, "How the text hedges the amount: about, up_to or at_least.", True),
    Property("includesDebt", None, BOOLEAN, "Whether the amount counts debt that the buyer takes on.", True),
    Property("stakePercent", None, DECIMAL, "The share that changes hands, in percent.", True),
    Property("pricePerShare", None, DECIMAL, "The price of one share.", True),
    Property("paidIn", None, STRING, "The means of payment, such as cash or stock.", True),
    Property("round", None, STRING, "The name of a funding round, such as Series B.", True),
    Property("date", None, STRING, "When it came about, as exactly as is known: YYYY, YYYY-MM or YYYY-MM-DD.", True),
    Property("datePrecision", None, STRING, "The unit of the date: year, month or day.", True),
    Property("earliest", None, INSTANT, "The lower bound of the date, for comparing dates of any precision.", True),
    Property("latest", None, INSTANT, "The upper bound of the date, for comparing dates of any precision.", True),
    Property("year", None, INTEGER, "The year of the date.", True),
    # Claims
    Property("claimedPayer", "Claim", AGENT, "Who pays, according to the passage."),
    Property("claimedPayee", "Claim", AGENT, "Who is paid, according to the passage."),
    Property("claimedTarget", "Claim", AGENT, "The organisation bought, according to the passage."),
    Property("claimedKind", "Claim", STRING, "The kind of deal according to the passage, in lower case.", True),
    Property("claimedStatus", "Claim", STRING, "The deal's status according to the passage.", True),
    Property("superseded", "Claim", BOOLEAN, "Whether the document gives this as an earlier price.", True),
    Property("rank", "Claim", INTEGER, "The claim's place among those of its deal; the best is lowest.", True),
    Property("extractorVersion", None, STRING, "The version of the model that read the passage.", True),
    # Claims, relations and summary lines
    Property("subject", None, None, "The entity that the predicate or the phrase is said of."),
    Property("object", None, None, "The subject's counterpart."),
    Property("phrase", "Relation", STRING, "The words that link the subject to the object.", True),
    Property("confidence", None, DECIMAL, "How sure the system is, from 0 to 1.", True),
    Property("evidence", None, "oa:SpecificResource", "The passage that this rests on."),
    Property("page", "oa:SpecificResource", INTEGER, "The page that the passage starts on, from 1.", True),
    Property("position", None, INTEGER, "The place of a step in its timeline, or of a line in its summary.", True),
    # Relations and ties
    Property("stance", "Relation", STRING, "How the passage puts it: affirmed, former, possible or denied.", True),
    Property("supports", "Relation", "Tie", "The tie that the passage reports, as holding or as former.", True),
    Property("current", "Tie", BOOLEAN, "Whether it was affirmed after every report of it as former or denied.", True),
    Property("firstReported", "Tie", INSTANT, "The day of the earliest supporting report.", True),
    Property("lastReported", "Tie", INSTANT, "The day of the latest supporting report.", True),
    Property("endReported", "Tie", INSTANT, "The day when it was first reported to be over, or denied.", True),
    # Current ties, as plain statements
    Property("owns", None, None, "A company or unit that it controls."),
    Property("subsidiaryOf", None, None, "Its owner."),
    Property("shareholderOf", None, None, "A company in which it holds a stake."),
    Property("partnerOf", None, None, "Its partner in a venture, an alliance or other joint work."),
    Property("competesWith", None, None, "Its rival."),
    Property("supplies", None, None, "Its customer."),
    Property("executiveOf", None, None, "An organisation that the person leads, or helps to lead."),
    Property("worksFor", None, None, "The person's employer."),
    Property("founderOf", None, None, "An organisation that it founded."),
    Property("locatedIn", None, None, "The place where it is based."),
    Property("operatesIn", None, None, "A place where it does business."),
    # Documents
    Property("sourceUrl", "Document", "xsd:anyURI", "Where the document was published."),
    Property("about", "Document", AGENT, "The organisation that the document is about."),
    Property("summarizes", "Summary", "Document", "The document that this is a summary of.", True),
    Property("method", "Summary", STRING, "The name of the method that wrote the summary.", True),
    Property("line", "Summary", "SummaryLine", "A line of the summary."),
    Property("text", "SummaryLine", STRING, "The words of the line.", True),
    Property("heading", "SummaryLine", STRING, "The section of the source that the line stands under.", True),
    Property("figure", "SummaryLine", "Figure", "A figure that the line states."),
    Property("metric", "Figure", STRING, "What is measured: a common name such as revenue, or the call's words.", True),
    Property(
        "value", "Figure", DECIMAL, "The number in whole units; the low end of a range. A loss is negative.", True
    ),
    Property("valueMax", "Figure", DECIMAL, "The high end, when the figure is a range.", True),
    Property("unit", "Figure", STRING, "A currency's code, that code with /share, %, or a counted thing.", True),
    Property("basis", "Figure", STRING, "Whether the figure is a result or a forecast: reported or guidance.", True),
    Property("adjusted", "Figure", BOOLEAN, "True for a non-GAAP figure and false for a GAAP one.", True),
    # Documents and figures
    Property("fiscalPeriod", None, STRING, "The period covered, such as Q3 2021, H1 2021 or FY 2021.", True),
    Property("fiscalYear", None, INTEGER, "The financial year covered, as the company counts it.", True),
    Property("fiscalQuarter", None, INTEGER, "The quarter of the financial year covered.", True),
    Property("fiscalHalf", None, INTEGER, "The half of the financial year covered.", True),
    # Agents and editors
    Property("identifier", AGENT, STRING, "A scheme and a code, such as ticker:HPQ or cik:47217."),
    Property("action", "Decision", STRING, "What the editor ruled: accept, reject, merge or split.", True),
    Property("concerns", "Decision", "Claim", "A claim that the decision is about."),
    Property("concernsName", "Decision", STRING, "An entity's name that the decision is about."),
    Property("editor", "Decision", STRING, "Who made the decision.", True),
)

# What the ontology says about its own predicates and frames, and what the data says with a property as its value.
ANNOTATIONS = {
    "relationType": "The property, such as partnerOf, that a relation or a tie is a case of.",
    "synset": "The predicate's sense in WordNet 3.0, by NLTK's name for it.",
    "roleset": "The predicate's role set in PropBank.",
    "verbForm": "An inflected form of the verb.",
    "nounForm": "A noun, singular or plural, for the same event.",
    "payerArgument": "The PropBank argument that holds who pays.",
    "payeeArgument": "The PropBank argument that holds who is paid.",
    "targetArgument": "The PropBank argument that holds what is bought.",
    "priceArgument": "The PropBank argument that holds the sum.",
    "dealKind": "The class of deal that the frame is for.",
    "subjectRole": "The property of a deal that holds the verb's subject, in the active voice.",
    "objectRole": "The property of a deal that holds the subject's counterpart.",
    "generalPredicate": "The predicate for this kind of deal when a passage has only a neutral word.",
}

SYMMETRIC = ("duality", "reciprocity", "partnerOf", "competesWith")
INVERSES = {"subsidiaryOf": "owns"}

# No two classes of a row share a member.
DISJOINT = (
    "EconomicAgent EconomicEvent Commitment Exchange EventType Frame Step Claim Relation Tie Decision Document "
    "SummaryLine Figure",
    "Organisation Person Place",
    "IncrementEventType DecrementEventType",
    "Acquisition Investment Loan Contract Penalty Payment",
    "NewsArticle EarningsCall AnnualReport Summary",
)

MAPPED_NAMESPACES = {
    "vf": "https://w3id.org/valueflows/ont/vf#",
    "fibo": "https://spec.edmcouncil.org/fibo/ontology/",
    "eso": "http://www.newsreader-project.eu/domain-ontology#",
}
_FIBO_REA = "fibo:FND/TransactionsExt/REATransactions/"

# SKOS links, which entail nothing: loading one of these vocabularies beside this one cannot make it inconsistent.
MAPPINGS = {
    "skos:closeMatch": {
        AGENT: "vf:Agent",
        "EconomicResource": f"vf:EconomicResource {_FIBO_REA}EconomicResource",
        EVENT: "vf:EconomicEvent",
        "Commitment": f"vf:Commitment {_FIBO_REA}EconomicCommitment",
        "Agreement": f"vf:Agreement {_FIBO_REA}EconomicAgreement",
        "Exchange": f"{_FIBO_REA}EconomicTransaction",
        "Deal": "eso:FinancialTransaction",
        "Investment": "eso:Investing",
        "Loan": "fibo:LOAN/LoansGeneral/Loans/Loan eso:Lending schema:LoanOrCredit",
        "Payment": "eso:Paying schema:PayAction",
        "NewsArticle": "schema:NewsArticle",
        "Organisation": "schema:Organization",
        "Person": "schema:Person",
        "Place": "schema:Place",
        "subsidiaryOf": "schema:parentOrganization",
        "worksFor": "schema:worksFor",
        "locatedIn": "schema:location",
        "provider": "vf:provider",
        "receiver": "vf:receiver",
        "fulfills": "vf:fulfills",
        "amount": "schema:price",
        "currency": "schema:priceCurrency",
        "about": "schema:about",
        "sourceUrl": "schema:url",
        "to_buy": "eso:Buying schema:BuyAction",
        "to_sell": "eso:Selling schema:SellAction",
        "to_pay": "eso:Paying schema:PayAction",
        "to_lend": "eso:Lending schema:LendAction",
        "to_borrow": "eso:Borrowing schema:BorrowAction",
        "to_invest": "eso:Investing",
        "to_merge": "eso:Merging",
        "to_donate": "schema:DonateAction",
        "to_order": "schema:OrderAction",
        "to_rent": "eso:Renting schema:RentAction",
    },
    "skos:broadMatch": {
        "Acquisition": "eso:Buying schema:BuyAction",
        "Contract": "fibo:FND/Agreements/Contracts/Contract",
        "Penalty": "eso:Paying schema:PayAction",
        "Payment": "fibo:FND/ProductsAndServices/PaymentsAndSchedules/Payment",
        "Document": "schema:CreativeWork",
        "AnnualReport": "schema:Report",
    },
    "skos:relatedMatch": {AGENT: "schema:Organization schema:Person", "Deal": "schema:TradeAction"},
}
