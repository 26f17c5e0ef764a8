package hunt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/wording"
	"github.com/unhook/unhook/spec"
	"github.com/unhook/unhook/spec/hunt"
	"github.com/unhook/unhook/spec/inprocess"
	"github.com/unhook/unhook/spec/report"
)

// faultyLooms has a fault of each kind, and a case of each, so that a hunt of one try meets them all.
func faultyLooms() *spec.Suite {
	var calls atomic.Int64

	before := side{
		rule: "$s.?weave.orValue('') != 'satin'", binding: "validationActions: [Warn]",
		judge: func(l loom) string {
			if l.Spec.Height == 77 {
				panic("the frame broke")
			}
			return wording.Join("\n",
				refuseIf(l.Spec.Width < 0, "spec.width: %d is negative", l.Spec.Width),
				refuseIf(l.Spec.Width > 90, "spec.width: is over the limit of the loom at %p", &l),
				refuseIf(l.Spec.Height < 0, "spec.height: %d is negative", l.Spec.Height),
				refuseIf(l.Spec.Motto == "no", "call %d has a motto that is rude", calls.Add(1)),
				refuseIf(l.Spec.Wool == "lead", "spec.wool: is too heavy"))
		},
	}
	after := side{schema: map[string]string{
		"speed": "default: 5",
		"wool":  crdRule("self != 'lead'"),
		"pause": crdRule("duration(self) != duration('7s')"),
	}}

	suite := looms(before, after)
	for _, body := range []string{
		`"width":-3`, `"width":-40,"height":-2`, `"width":95`, `"width":4,"height":-9`, `"width":4,"height":77`,
		`"width":4,"motto":"no"`, `"width":4,"pause":"7s"`, `"width":4,"pause":"soon"`,
		`"width":4,"drive":{}`, `"width":4,"weave":"satin"`,
	} {
		suite.Cases = append(suite.Cases, creating(body, "{"+body+"}"))
	}

	stored := creating("over a stored fault", `{"width":5,"wool":"lead"}`)
	stored.Request.OldObject = creating("", `{"width":4,"wool":"lead"}`).Request.Object
	stored.Request.Legacy = true
	suite.Cases = append(suite.Cases, stored)

	return suite
}

func textOf(t *testing.T, found *hunt.Report, format report.Format) string {
	t.Helper()

	var out strings.Builder
	if err := hunt.Write(&out, format, found, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func placesOf(findings []hunt.Finding) []string {
	return lists.Map(findings, func(f hunt.Finding) string { return f.Topic + " " + f.Field })
}

func TestAReportToWorkThrough(t *testing.T) {
	t.Parallel()

	found := run(t, faultyLooms(), 1)
	text := textOf(t, found, report.Text)

	t.Run("the index comes first, with lost rules on top", func(t *testing.T) {
		want := []string{
			"lost spec.height", "lost spec.motto", "lost spec.width", "lost spec.width", "refused spec.pause",
			"crash spec.height", "crash spec.pause", "request spec.wool", "stored spec.drive.speed",
			"warning spec.weave",
		}
		if got := placesOf(found.Findings); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if start := "Lost rules (4)\n  1  Loom v1  spec.height: -1 is negative\n"; !strings.HasPrefix(text, start) {
			t.Errorf("the report does not start with %q:\n%s", start, text)
		}
	})

	t.Run("each format has that order", func(t *testing.T) {
		for _, format := range []report.Format{report.HTML, report.Markdown, report.JUnit} {
			written := textOf(t, found, format)
			lost, panicked := strings.Index(written, "rejects at spec.motto"), strings.Index(written, "gives no answer")
			if lost < 0 || panicked < lost {
				t.Errorf("%s does not have the lost rule before the panic", format)
			}
		}
	})

	t.Run("each gap that is shown silences its finding alone", func(t *testing.T) {
		entries := regexp.MustCompile(`(?m)^\[\d+\] `).Split(text, -1)[1:]
		if len(entries) != len(found.Findings) {
			t.Fatalf("%d findings are shown, of %d:\n%s", len(entries), len(found.Findings), text)
		}

		for i, entry := range entries {
			shown := strings.Join(regexp.MustCompile(`(?m)^  - \{target.*$`).FindAllString(entry, -1), "\n")
			suite := faultyLooms()
			if err := yaml.UnmarshalStrict([]byte(shown), &suite.Gaps); err != nil {
				t.Fatal(err)
			}

			left := run(t, suite, 1)
			want := slices.Delete(placesOf(found.Findings), i, i+1)
			if got := placesOf(left.Findings); !slices.Equal(got, want) || len(left.Problems) > 0 {
				t.Errorf("with\n%s\ngot %q, want %q; problems: %q", shown, got, want, left.Problems)
			}
		}
	})

	t.Run("each written case holds on the baseline", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "found.yaml")
		if err := found.WriteCases(path); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile(path)

		suite := faultyLooms()
		cases, err := spec.LoadCases(os.DirFS(filepath.Dir(path)))
		if err != nil || len(cases) != len(found.Findings)-1 || !strings.Contains(string(written), "\n#   - name:") {
			t.Fatalf("want a case of each finding, and the panic's as a comment; got %v:\n%s", err, written)
		}

		suite.Cases = cases
		checked, err := spec.Run(t.Context(), suite, inprocess.Engine{})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range checked.Cases {
			if result.Status != spec.StatusFail || result.StatusOf("before") != spec.StatusPass {
				t.Errorf("want a case that fails in the candidate alone, got %+v", result)
			}
		}
	})
}

func TestARefusalThatNamesNoFieldIsToldForEachField(t *testing.T) {
	t.Parallel()

	decoder := side{judge: func(l loom) string {
		var faults []string
		for _, text := range []string{l.Spec.Pause, l.Spec.Wool} {
			if _, err := time.ParseDuration(text); strings.Contains(text, "x") {
				return fmt.Sprint("cannot decode: ", err)
			}
		}
		if l.Spec.Width == 1 {
			faults = append(faults, "the loom is too narrow")
		}
		if l.Spec.Height == 1 {
			faults = append(faults, "the loom is too low")
		}
		return refuseIf(faults != nil, "%v", faults)
	}}

	suite := looms(decoder, side{})
	for _, body := range []string{
		`"width":4,"pause":"xa"`, `"width":4,"pause":"1x","wool":"merino"`, `"width":4,"pause":"3s","wool":"xc"`,
		`"width":1,"height":1`, `"width":1`, `"width":4,"height":1`,
	} {
		suite.Cases = append(suite.Cases, creating(body, "{"+body+"}"))
	}

	findings := run(t, suite, 1).Findings
	want := []string{"lost spec.height", "lost spec.pause", "lost spec.width", "lost spec.wool"}
	if got := placesOf(findings); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if covers := findings[1].GapsCover; !slices.Equal(covers, []string{findings[3].Name}) {
		t.Errorf("the decoder's gap cannot tell its fields apart, and is said to cover %q", covers)
	}
}

func TestAMessageIsToldWithoutItsValues(t *testing.T) {
	t.Parallel()

	const reserved = `x-kubernetes-validations: [
  {rule: "!self.endsWith('a.io')", message: 'the domain "a.io" is reserved'},
  {rule: "!self.endsWith('b.io')", message: 'the domain "b.io" is reserved'}]`

	before := in("wool", reserved)
	before.rule, before.binding = "!has($s.drive) && !has($s.locked)", "validationActions: [Warn]"
	before.judge = func(l loom) string {
		motto := l.Spec.Motto
		return refuseIf(strings.HasPrefix(motto, "no"), "spec.motto: %s is not of the set [%d]", motto, l.Spec.Width)
	}

	suite := looms(before, side{})
	for _, body := range []string{
		`"wool":"x.a.io"`, `"wool":"x.b.io"`, `"drive":{}`, `"locked":true`,
		`"motto":"no"`, `"motto":"no` + strings.Repeat("o", 90) + `"`, `"motto":"no 99999999999"`,
	} {
		suite.Cases = append(suite.Cases, creating(body, `{"width":4,`+body+"}"))
	}

	// Two rules differ only in what they quote, one is met with three values, and one warning in two ways.
	findings := run(t, suite, 1).Findings
	got := lists.Map(findings, func(f hunt.Finding) string { return f.Topic + " " + f.Gaps[0].Message })
	want := []string{
		"lost is not of the set", `lost the domain "a.io" is reserved`, `lost the domain "b.io" is reserved`,
		"warning the loom is refused",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
