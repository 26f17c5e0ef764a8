package hunt_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/report"
)

// typedSpec is a loom's spec as a webhook in Go has it.
type typedSpec struct {
	Width   int64             `json:"width"`
	Height  int64             `json:"height,omitempty"`
	Locked  *bool             `json:"locked,omitempty"`
	Motto   string            `json:"motto,omitempty"`
	Pause   string            `json:"pause,omitempty"`
	Wool    string            `json:"wool,omitempty"`
	Weave   string            `json:"weave,omitempty"`
	Tags    map[string]string `json:"tags,omitempty"`
	Threads []json.RawMessage `json:"threads,omitempty"`
	Drive   struct {
		Speed *int64 `json:"speed,omitempty"`
	} `json:"drive"`
}

// defaulting serves a webhook that decodes the spec, sets defaults, and patches in the result.
func defaulting(setDefaults func(*typedSpec)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var review struct {
			Request struct {
				UID    string
				Object struct{ Spec *typedSpec }
			}
		}
		err := json.NewDecoder(r.Body).Decode(&review)

		response := jsonval.Map{"uid": review.Request.UID, "allowed": true}
		if typed := review.Request.Object.Spec; err == nil && typed != nil {
			setDefaults(typed)
			response["patchType"] = "JSONPatch"
			response["patch"] = fmt.Appendf(nil, `[{"op": "add", "path": "/spec", "value": %s}]`, jsonval.Encode(typed))
		}

		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(jsonval.Encode(jsonval.Map{
			"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response,
		}))
	}
}

// typedLooms has cases with empty values, and a baseline with a defaulting webhook. A spec adds a case.
func typedLooms(before, after side, setDefaults func(*typedSpec), specs ...string) *spec.Suite {
	before.more = before.registration("MutatingWebhookConfiguration")
	suite := looms(before, after)
	suite.Targets[0].Webhook = &spec.Webhook{Handler: defaulting(setDefaults)}

	for _, fields := range append([]string{`"wool":""`, `"height":0`, `"tags":{}`, `"threads":[]`}, specs...) {
		suite.Cases = append(suite.Cases, creating(fields, `{"width":4,`+fields+`}`))
	}
	return suite
}

func noDefaults(*typedSpec) {}

func TestARoundTripIsOneFindingThatListsItsFields(t *testing.T) {
	t.Parallel()

	rule := in("wool", crdRule("self != ''"))
	asQuantity := func(typed *typedSpec) {
		if typed.Motto == "1024Mi" {
			typed.Motto = new(resource.MustParse(typed.Motto)).String()
		}
	}
	suite := typedLooms(rule, rule, asQuantity, `"motto":"1024Mi"`, `"tags":{"shed":null}`)

	found := run(t, suite, 1)
	if len(found.Findings) != 1 || found.Findings[0].Topic != "round-trip" {
		t.Fatalf("want the round trip alone, got %q", requests(found.Findings))
	}

	var text strings.Builder
	if err := hunt.Write(&text, report.Text, found, report.Options{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"the round trip of before through Go types shows in 6 fields",
		`patch: {spec: {wool: ""}}`,
		"Refused without it, in Loom: spec.wool\n",
		"Dropped if empty, in Loom: spec.height, spec.tags, spec.threads\n",
		"Added empty (or defaulted so), in Loom: spec.drive\n",
		"Respelled, in Loom: spec.motto\n",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &text)
		}
	}

	// With the finding's gaps and its written cases, nothing differs and no gap is stale.
	path := filepath.Join(t.TempDir(), "found.yaml")
	if err := found.WriteCases(path); err != nil {
		t.Fatal(err)
	}
	written, err := spec.LoadCases(os.DirFS(filepath.Dir(path)))
	if err != nil {
		t.Fatal(err)
	}
	suite.Cases, suite.Gaps = written, found.Findings[0].Gaps

	checked, err := spec.Run(t.Context(), suite, inprocess.Engine{})
	if err != nil || !checked.Status().Holds() {
		t.Errorf("the gaps and the cases do not hold: %v, %+v", err, checked)
	}
}

func TestARoundTripHidesNoDefaultAndNoRule(t *testing.T) {
	t.Parallel()

	required := in("root", crdRule("has(self.spec.wool) || !has(self.spec.motto)"))

	for name, test := range map[string]struct {
		before, after side
		setDefaults   func(*typedSpec)
		spec, want    string
	}{
		"a default in a field that is also dropped": {
			setDefaults: func(typed *typedSpec) {
				if typed.Weave == "twill" && typed.Height == 0 {
					typed.Height = 7
				}
			},
			spec: `"weave":"twill"`, want: "stores spec.height otherwise",
		},
		"a default of false": {
			setDefaults: func(typed *typedSpec) { typed.Locked = cmp.Or(typed.Locked, new(false)) },
			want:        "stores spec.locked otherwise",
		},
		"an empty value in a map": {
			setDefaults: func(typed *typedSpec) { delete(typed.Tags, "shed") },
			spec:        `"tags":{"shed":"","row":"1"}`, want: "stores spec.tags[*] otherwise",
		},
		"an amount that is changed": {
			setDefaults: func(typed *typedSpec) { typed.Pause = strings.Replace(typed.Pause, "60m", "2h0m0s", 1) },
			spec:        `"pause":"60m"`, want: "stores spec.pause otherwise",
		},
		"an empty default of the candidate's": {
			after: in("pause", `default: ""`), want: "stores spec.pause otherwise",
		},
		"a new rule that refuses the empty value too": {
			after: in("wool", crdRule("size(self) > 2")),
			spec:  `"wool":"ab"`, want: "after rejects what before accepts at spec.wool",
		},
		"a rule that only the round trip brings about": {
			before: required, after: required,
			spec: `"wool":"","motto":"spin"`, want: "after accepts what before rejects",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			if test.setDefaults == nil {
				test.setDefaults = noDefaults
			}
			suite := typedLooms(test.before, test.after, test.setDefaults, cmp.Or(test.spec, `"weave":"plain"`))

			names := lists.Map(run(t, suite, 1).Findings, func(f hunt.Finding) string { return f.Name })
			if len(names) != 2 || !anyContains(names, "round trip") || !anyContains(names, test.want) {
				t.Errorf("want the round trip and %q, got %q", test.want, names)
			}
		})
	}
}

func TestAPolicyThatDropsAnEmptyValueIsNoRoundTrip(t *testing.T) {
	t.Parallel()

	drops := side{mutation: "$s.?wool == optional.of('') ? [JSONPatch{op: 'remove', path: '/spec/wool'}] : []"}
	suite := looms(drops, side{})
	suite.Cases = append(suite.Cases, creating("no wool", `{"width":4,"wool":""}`))

	topics := lists.Map(run(t, suite, 1).Findings, func(f hunt.Finding) string { return f.Topic })
	if !slices.Equal(topics, []string{"stored"}) {
		t.Errorf("got the topics %q, want stored alone", topics)
	}
}
