package hunt_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
)

// shuttleSchema has a rule, at each <mark>, that is nearly the webhook's.
const shuttleSchema = `{openAPIV3Schema: {type: object, required: [spec], properties: {
 spec: {<spec> type: object, properties: {
  width: {<width> type: integer},
  oiled: {type: boolean},
  sensor: {type: string, format: ipv4},
  wind: {type: array, maxItems: 4, items: {type: object, required: [name], properties: {name: {type: string}}}},
  unwind: {type: array, maxItems: 4, items: {type: string}},
  shuttles: {type: array, maxItems: 4, items: {type: object, required: [name, make], properties: {
    name: {type: string, maxLength: 9},
    make: {type: string, maxLength: 9},
    drive: {type: object, properties: {gear: {type: string, enum: [Low, High]}}},
    feed: {<feed> type: object, properties: {bobbins: {type: integer}}}}}},
  finish: {<finish> type: object, required: [type], properties: {
    type: {type: string, enum: [Press, Steam, Dye]},
    press: {type: object, properties: {tons: {type: integer}}},
    steam: {type: object, properties: {bars: {type: integer}}},
    dye: {<dye> type: object, required: [vat], properties: {vat: {type: string}, minutes: {type: integer}}}}}}}}}}`

var shuttleRules = map[string]string{
	"<spec>": `has(self.shuttles) && self.shuttles.exists_one(s, s.?drive.?gear.orValue('') == 'High') ?
		self.?oiled.orValue(true) : true`,
	"<width>": "self <= 73 * 100 + 9",
	"<feed>":  "self.?bobbins.orValue(1) > 0",
	"<finish>": `has(self.press) == (self.type == 'Press') && has(self.steam) == (self.type == 'Steam') &&
		has(self.dye) == (self.type == 'Dye')`,
	"<dye>": "has(self.minutes)",
}

type shuttleLoom struct {
	Width    int64
	Oiled    *bool
	Sensor   *string
	Wind     []struct{ Name string }
	Unwind   []string
	Shuttles []struct {
		Make  string
		Drive struct{ Gear string }
		Feed  struct{ Bobbins *int64 }
	}
	Finish *struct {
		Type              string
		Press, Steam, Dye *struct{}
	}
}

// refusal gives no value away, so that nothing can be found from its words.
func (l shuttleLoom) refusal() string {
	for _, shuttle := range l.Shuttles {
		if shuttle.Drive.Gear == "High" && l.Oiled != nil && !*l.Oiled {
			return "runs dry"
		}
		if bobbins := shuttle.Feed.Bobbins; bobbins != nil && *bobbins <= 0 && shuttle.Make == "fly" {
			return "has no yarn"
		}
	}

	for _, wound := range l.Wind {
		if wound.Name != "" && slices.Contains(l.Unwind, wound.Name) {
			return "goes both ways"
		}
	}

	if l.Sensor != nil {
		if _, err := netip.ParseAddr(*l.Sensor); err != nil {
			return "is blind"
		}
	}

	if f := l.Finish; f != nil {
		if (f.Press != nil) != (f.Type == "Press") || (f.Steam != nil) != (f.Type == "Steam") ||
			(f.Dye != nil) != (f.Type == "Dye") {
			return "is unfinished"
		}
	}
	return refuseIf(l.Width > 7310, "is too wide")
}

func judgeShuttles(w http.ResponseWriter, r *http.Request) {
	var review struct {
		Request struct {
			UID    string
			Object struct{ Spec shuttleLoom }
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}

	const answer = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
  "response": {"uid": %q, "allowed": %t, "status": {"message": %q}}}`
	refusal := review.Request.Object.Spec.refusal()

	// The caller reports an answer that it did not get.
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, answer, review.Request.UID, refusal == "", refusal)
}

func shuttleSuite() *spec.Suite {
	crd := func(mark func(string) string) spec.Manifest {
		return spec.Manifest{Data: fmt.Appendf(nil, loomCRD, schemaMark.ReplaceAllStringFunc(shuttleSchema, mark))}
	}
	bare := crd(func(string) string { return "" })
	ruled := crd(func(mark string) string { return crdRule(shuttleRules[mark]) + "," })
	registration := spec.Manifest{Data: []byte(side{}.registration("ValidatingWebhookConfiguration"))}

	return &spec.Suite{
		Cases: []spec.Case{creating("plain", `{"width":4,"shuttles":[{"name":"left","make":"fly"}],`+
			`"wind":[{"name":"red"}],"unwind":["blue"],"finish":{"type":"Press","press":{}}}`)},
		Targets: []spec.Target{
			{
				Name: "before", Manifests: []spec.Manifest{bare, registration},
				Webhook: &spec.Webhook{Handler: http.HandlerFunc(judgeShuttles)},
			},
			{Name: "after", Manifests: []spec.Manifest{ruled}},
		},
	}
}

func TestRulesThatNearlyAgreeAreToldApart(t *testing.T) {
	report := run(t, shuttleSuite(), 1200)

	told := lists.Map(report.Findings, func(f hunt.Finding) string {
		before, after := f.Outcomes["before"], f.Outcomes["after"]
		return fmt.Sprintf("%s: %s; %s: %s; %s", before.Verdict, before.Message, after.Verdict, after.Message, f.Object)
	})

	for name, want := range map[string]string{
		"a bound that nothing spells out is off by one": `^accepted.*"width":7310`,
		"a rule for any item asks for exactly one":      `runs dry; accepted.*High.*High`,
		"a rule for one make is applied to all":         `^accepted.*rejected.*\.feed: `,
		"a member of a union has a rule of its own":     `^accepted.*rejected.*finish\.dye: `,
		"two lists of different shapes share a key":     `both ways; accepted`,
		"a format allows what the parser does not":      `is blind; accepted`,
	} {
		if !slices.ContainsFunc(told, regexp.MustCompile(want).MatchString) {
			t.Errorf("%s: no finding matches %s", name, want)
		}
	}
	if t.Failed() {
		t.Log(strings.Join(told, "\n"))
	}
}
