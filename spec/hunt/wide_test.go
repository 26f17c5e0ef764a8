package hunt_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
)

// mill is the little that the webhook reads of a kind with some 300 fields.
type mill struct {
	Metadata struct{ Name string }
	Spec     struct {
		Barn, Image, Steam, Water, Sender, Receiver, Power string
		Owner                                              int
		Shifts                                             []string
		Crew                                               struct{ Fewest, Most *int }
		Dam                                                *struct{ Gate struct{ Leaves int } }
		Wing17                                             struct{ Note3, Note5, Note7 string }
	}
	Status struct{ Phase string }
}

func millCRD(kind, extra string) string {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %[1]ss.mill.example.com},
  spec: {group: mill.example.com, scope: Namespaced, names: {kind: %[2]s, plural: %[1]ss}, versions: [
    {name: v1, served: true, storage: true, subresources: {status: {}},
     schema: {openAPIV3Schema: {type: object, required: [spec], properties: {
      status: {type: object, properties: {phase: {type: string, enum: [Idle, Grinding]}}},
      spec: {type: object, %[3]s properties: {%[4]s
        barn: {type: string}, image: {type: string}, owner: {type: integer}, steam: {type: string},
        water: {type: string}, sender: {type: string}, receiver: {type: string},
        power: {type: string, enum: [wind, horse, ox, tide, river]},
        shifts: {type: array, items: {type: string}},
        crew: {type: object, properties: {fewest: {type: integer}, most: {type: integer}}},
        dam: {type: object, properties: {gate: {type: object, properties: {leaves: {type: integer}}}}}}}}}}}]}}`

	each := func(count int, format string) (all string) {
		for i := range count {
			all += fmt.Sprintf(format, i)
		}
		return all
	}
	wing := "wing%d: {type: object, properties: {" + each(11, "note%d: {type: string}, ") + "}}, "

	return fmt.Sprintf(crd, strings.ToLower(kind), kind, extra, each(24, wing))
}

// millFaults returns the message of each rule that a request breaks. old is nil for a create.
func millFaults(m mill, old *mill) map[string]bool {
	s := m.Spec
	faults := map[string]bool{
		"the name is too long":         len(m.Metadata.Name) > 50,
		"steam and water exclude":      s.Steam != "" && s.Water != "",
		"it sends to itself":           s.Sender != "" && s.Sender == s.Receiver,
		"the crew is upside down":      s.Crew.Fewest != nil && s.Crew.Most != nil && *s.Crew.Fewest > *s.Crew.Most,
		"a dam needs power from river": s.Dam != nil && s.Power != "river",
		"a gate has too few leaves":    s.Dam != nil && s.Power == "river" && s.Dam.Gate.Leaves < 0,
		"a note has a space":           strings.Contains(s.Wing17.Note3, " "),
	}
	if old == nil {
		return faults
	}

	was := old.Spec
	barn, _ := resource.ParseQuantity(s.Barn)
	oldBarn, _ := resource.ParseQuantity(was.Barn)
	tag, _ := version.ParseGeneric(strings.TrimPrefix(s.Image, "example.com/grinder:"))
	oldTag, _ := version.ParseGeneric(strings.TrimPrefix(was.Image, "example.com/grinder:"))

	faults["the barn cannot shrink"] = barn.Sign() > 0 && barn.Cmp(oldBarn) < 0
	faults["the image cannot go back"] = tag != nil && oldTag != nil && tag.Major() < oldTag.Major()
	faults["the owner cannot grow"] = was.Owner != 0 && s.Owner > was.Owner
	faults["a shift cannot go"] = len(s.Shifts) > 0 && len(s.Shifts) < len(was.Shifts)
	faults["a note cannot come late"] = was.Wing17.Note5 == "" && s.Wing17.Note5 != ""
	faults["a note is fixed while it grinds"] = old.Status.Phase == "Grinding" && was.Wing17.Note7 != s.Wing17.Note7
	return faults
}

// serveMills gives only the first fault, and names no field, as many webhooks do.
func serveMills(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID       string
			Object    mill
			OldObject *mill
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	var broken []string
	for message, isBroken := range millFaults(review.Request.Object, review.Request.OldObject) {
		if isBroken {
			broken = append(broken, message)
		}
	}
	slices.Sort(broken)

	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
  "response": {"uid": %q, "allowed": %t, "status": {"message": %s}}}`,
		review.Request.UID, broken == nil, jsonval.Encode(strings.Join(lists.First(broken, 1), "")))
}

// mills has two wide kinds. The webhook is registered for mills, and the candidate has a rule on sheds.
func mills() *spec.Suite {
	const sample = `{"apiVersion": "mill.example.com/v1", "kind": %q, "metadata": {"name": "east"},
  "spec": {"barn": "1Gi", "image": "example.com/grinder:4.2", "owner": 7}}`

	target := func(name string, documents ...string) spec.Target {
		return spec.Target{Name: name, Manifests: []spec.Manifest{{Data: []byte(strings.Join(documents, "\n---\n"))}}}
	}
	registration := side{match: on("CREATE, UPDATE", "mills")}.registration("ValidatingWebhookConfiguration")

	before := target("before", millCRD("Mill", ""), millCRD("Shed", ""), registration)
	before.Webhook = &spec.Webhook{Handler: http.HandlerFunc(serveMills)}
	after := target("after", millCRD("Mill", ""), millCRD("Shed", crdRule("has(self.owner)")+","))

	cases := lists.Map([]string{"Mill", "Shed"}, func(kind string) spec.Case {
		return spec.Case{Name: kind, Request: spec.Request{Object: fmt.Appendf(nil, sample, kind)}}
	})
	return &spec.Suite{Cases: cases, Targets: []spec.Target{before, after}}
}

func TestAWideKindIsSweptInFewerTriesThanItHasChanges(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)

	const tries = 1000
	report := run(t, mills(), tries)

	var told []string
	for _, finding := range report.Findings {
		told = append(append(told, finding.Name), finding.Also...)
	}
	for message := range millFaults(mill{}, &mill{}) {
		if !anyContains(told, message) {
			t.Errorf("no finding says %q", message)
		}
	}

	calls := 0
	for _, count := range report.Targets[0].Calls {
		calls += count.Calls
	}
	g.Expect(calls).To(BeNumerically(">", report.Shrinks/2+tries*2/3), "most tries are of the webhook's kind")
	g.Expect(told).To(ContainElement(HavePrefix("Shed")), "and a few are not")
	g.Expect(report.Untried).NotTo(ContainElement(HaveField("Kind", "Mill")))
}

func TestWhatWasNeverTriedIsSaid(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)

	suite := looms(side{rule: "!has($s.wool)"}, side{rule: "!has($s.wool)"})
	suite.Cases = append(suite.Cases, creating("woollen", `{"width":4,"wool":"merino"}`))
	report := run(t, suite, 1)

	g.Expect(report.Untried).NotTo(BeEmpty())
	g.Expect(report.Untried[0]).To(And(
		HaveField("APIVersion", "mill.example.com/v1"), HaveField("Kind", "Loom"),
		HaveField("NeverSet", ContainElements("status", "spec.drive")),
		HaveField("NeverSet", Not(ContainElement(BeElementOf("spec.width", "spec.wool", "spec.drive.speed"))))))
	g.Expect(report.NotShown).To(ContainElement(And(
		HaveField("Kind", spec.FindingUntried),
		HaveField("Message", MatchRegexp(`^Loom v1: no request had status, \S+ and \d more; `)))))

	g.Expect(run(t, suite, 700).Untried).To(ContainElement(hunt.Untried{
		APIVersion: "mill.example.com/v1", Kind: "Loom", NeverAccepted: []string{"spec.wool"},
	}))
}
