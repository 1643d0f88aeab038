"""The Portuguese names of places, each under its usual English name, and the adjectives of nationality."""

from .number_words import phrases

# English=Portuguese=Portuguese; a name that stands alone is the same in both, accents apart.
_TABLE = """
United_States=Estados_Unidos=EUA=Estados_Unidos_da_América United_Kingdom=Reino_Unido=Grã-Bretanha
European_Union=União_Europeia=UE United_Arab_Emirates=Emirados_Árabes_Unidos=Emirados_Árabes
Afghanistan=Afeganistão Algeria=Argélia Bahrain=Barein=Bahrein Belarus=Bielorrússia Belgium=Bélgica Brazil=Brasil
Cape_Verde=Cabo_Verde Croatia=Croácia Cyprus=Chipre Czech_Republic=República_Tcheca=República_Checa Denmark=Dinamarca
Ecuador=Equador Egypt=Egito England=Inglaterra Ethiopia=Etiópia Europe=Europa Finland=Finlândia France=França
Germany=Alemanha Ghana=Gana Greece=Grécia Guinea=Guiné Guyana=Guiana Hungary=Hungria Iceland=Islândia Iran=Irã=Irão
Iraq=Iraque Ireland=Irlanda Italy=Itália Japan=Japão Jordan=Jordânia Kazakhstan=Cazaquistão Kenya=Quênia=Quénia
Korea=Coreia Latvia=Letônia Lebanon=Líbano Libya=Líbia Luxembourg=Luxemburgo Malaysia=Malásia Morocco=Marrocos
Mozambique=Moçambique Netherlands=Holanda=Países_Baixos New_Caledonia=Nova_Caledônia New_Zealand=Nova_Zelândia
North_Korea=Coreia_do_Norte Norway=Noruega Oman=Omã Pakistan=Paquistão Paraguay=Paraguai Philippines=Filipinas
Poland=Polônia Qatar=Catar Romania=Romênia Saudi_Arabia=Arábia_Saudita Scotland=Escócia Serbia=Sérvia
Singapore=Singapura=Cingapura Slovenia=Eslovênia South_Africa=África_do_Sul South_Korea=Coreia_do_Sul Spain=Espanha
Sweden=Suécia Switzerland=Suíça Syria=Síria Thailand=Tailândia Turkey=Turquia Ukraine=Ucrânia Uruguay=Uruguai
Vietnam=Vietnã=Vietname Zimbabwe=Zimbábue Latin_America=América_Latina South_America=América_do_Sul
North_America=América_do_Norte Middle_East=Oriente_Médio=Médio_Oriente

Alaska=Alasca New_Jersey=Nova_Jersey North_Carolina=Carolina_do_Norte Pennsylvania=Pensilvânia
Alagoas Amapá Amazonas Bahia Ceará Espírito_Santo Goiás Maranhão Mato_Grosso Mato_Grosso_do_Sul Minas_Gerais Pará
Paraíba Paraná Pernambuco Piauí Rio_Grande_do_Norte Rio_Grande_do_Sul Rondônia Roraima Santa_Catarina Sergipe
Tocantins Federal_District=Distrito_Federal

São_Paulo Rio_de_Janeiro Brasília Belo_Horizonte Porto_Alegre Curitiba Recife Fortaleza Manaus Belém Goiânia Campinas
Florianópolis Lisbon=Lisboa Luanda Maputo Buenos_Aires Montevideo=Montevidéu Mexico_City=Cidade_do_México
Amsterdam=Amsterdã=Amesterdão Beijing=Pequim Berlin=Berlim Brussels=Bruxelas Delhi=Nova_Délhi=Nova_Déli
London=Londres Madrid=Madri Moscow=Moscou=Moscovo New_York=Nova_York=Nova_Iorque Paris
Seoul=Seul Shanghai=Xangai Tokyo=Tóquio
"""
NAMES = {usual: others for usual, *others in (row.split("=") for row in phrases(_TABLE))}
# Without their accents these are other names: IRA, OMA, Para, Franca.
SPELLED_EXACTLY = frozenset({"Irã", "Omã", "Pará", "França"})

_ENDINGS = {"o": "o a os as", "ês": "ês esa eses esas", "e": "e es", "a": "a as"}
_ADJECTIVES = """
african-o american-o angolan-o argentin-o asiátic-o australian-o austríac-o belg-a bolivian-o brasileir-o britânic-o
canadens-e chilen-o chin-ês colombian-o corean-o dinamarqu-ês egípci-o escoc-ês estadunidens-e finland-ês franc-ês
greg-o holand-ês indian-o ingl-ês irland-ês israelens-e italian-o japon-ês latino-american-o malai-o mexican-o
moçambican-o norte-american-o noruegu-ês paraguai-o peruan-o polon-ês portugu-ês russ-o saudit-a suec-o suíç-o
sul-african-o sul-corean-o tailand-ês taiwan-ês turc-o ucranian-o uruguai-o venezuelan-o anglo-australian-o
anglo-holand-ês
"""
NATIONALITIES = frozenset(
    stem + ending
    for stem, _, kind in (adjective.rpartition("-") for adjective in _ADJECTIVES.split())
    for ending in _ENDINGS[kind].split()
) | frozenset(
    "alemão alemã alemães alemãs espanhol espanhola espanhóis espanholas europeu europeia europeus europeias".split()
)
