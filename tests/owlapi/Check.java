import java.net.URI;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.io.RDFParserMetaData;
import org.semanticweb.owlapi.model.IRI;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** Loads each URL as Protégé does, and prints what OWLAPI made of it: a key, a tab and a value a line. */
public class Check {
    public static void main(String[] urls) throws Exception {
        for (String url : urls) {
            OWLOntology ontology = OWLManager.createOWLOntologyManager()
                .loadOntologyFromOntologyDocument(IRI.create(new URI(url)));
            print("loaded", url);
            ontology.getOntologyID().getOntologyIRI().ifPresent(iri -> print("iri", iri));
            print("classes", ontology.classesInSignature().count());
            print("individuals", ontology.individualsInSignature().count());
            new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(v -> print("violation", v));
            // The profile check never sees a triple that the parser could not turn into an axiom.
            ontology.getNonnullFormat().getOntologyLoaderMetaData()
                .filter(RDFParserMetaData.class::isInstance)
                .ifPresent(parsed -> parsed.getUnparsedTriples().forEach(t -> print("violation", "Unparsed " + t)));
        }
    }

    private static void print(String key, Object value) {
        System.out.println(key + "\t" + value.toString().replaceAll("\\R", " "));
    }
}
