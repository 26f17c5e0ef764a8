package admit

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/webhook"
	"github.com/unhook/unhook/spec"
)

// The first recorded release that has each feature, which an older one goes without.
const (
	strictFields     = 25
	crdRules         = 25
	ruleOptions      = 29
	policies         = 29
	mutatingPolicies = 34
)

// row is what every recorded release must give for the case of that name.
type row struct {
	name string
	want want
	// since is the first release that refuses the request; an older one accepts it.
	since int
	// before holds what the releases before a minor one give, where their wording differs.
	before map[int]want
}

func (r row) on(minor int) want {
	if minor < r.since {
		return accepts()
	}
	for changed, older := range r.before {
		if minor < changed {
			return older
		}
	}
	return r.want
}

var rows = slices.Concat(acceptedRows, schemaRows, ruleRows, webhookRows, policyRows, patchRows, errorRows)

var acceptedRows = []row{
	{name: "a valid object", want: accepts().storing(`"metadata":{"name":"albion","namespace":"default"}`)},
	{name: "a generated name", want: accepts().storing(`"name":"press-xxxxx"`)},
	{name: "a delete", want: accepts()},
}

var schemaRows = []row{
	{
		name: "unknown fields", since: strictFields,
		want: rejects(spec.LayerDecode, at("spec.inc", "unknown field"), at("spec.pagse", "unknown field")),
	},
	{name: "metadata of the wrong type", want: rejects(spec.LayerDecode, at("", "cannot unmarshal number"))},
	{name: "a maximum", want: bySchema(at("spec.pages", "less than or equal to 100"))},
	{name: "an enum", want: bySchema(at("spec.ink", "Unsupported value"))},
	{
		name: "a long text", want: bySchema(at("spec.title", "Too long")),
		before: map[int]want{25: bySchema(at("spec.title", "at most 40 chars"))},
	},
	{name: "a long list", want: bySchema(at("spec.fonts", "at most 2 items"))},
	{name: "a missing field", want: bySchema(at("spec.cover.board", "Required value"))},
	{name: "a repeat in a set", want: bySchema(at("spec.plates[1]", "Duplicate value"))},
	{name: "a oneOf", want: bySchema(at("spec.binding", "must validate one and only one"))},
	{
		name: "a number beyond any integer",
		want: bySchema(at("spec.pages", "must be of type integer"), at("spec.pages", "less than or equal to 100")),
	},
	{name: "a value that reads like a crash", want: bySchema(at("spec.title", "should match"))},
	{name: "the schema and a rule", want: bySchema(at("spec.pages", "less than or equal to 100"))},
	{name: "a bad name", want: bySchema(at("metadata.name", "RFC 1123"))},
	{name: "a long name", want: bySchema(at("metadata.name", "no more than 253"))},
	{name: "no name", want: bySchema(at("metadata.name", "name or generateName is required"))},
	{name: "a generated name in a refusal", want: bySchema(at("spec.pages", "100")).saying(`"press-xxxxx"`)},
	{name: "a bad status", want: bySchema(at("status.printed", "greater than or equal to 0"))},
	{name: "a built-in kind", want: bySchema(at("data[a b]", "a valid config key"))},
}

var ruleRows = []row{
	{name: "a rule with no message", since: crdRules, want: byRule(at("spec.title", "failed rule: self !="))},
	{
		name: "a computed message", since: crdRules, want: byRule(at("spec.pages", "is unlucky")),
		before: map[int]want{ruleOptions: byRule(at("spec.pages", "failed rule: self != 13"))},
	},
	{
		name: "rules on items", since: crdRules,
		want: byRule(at("spec.plates[2]", ""), at("spec.plates[10]", "")).saying("is invalid: [spec.plates[2]: "),
	},
	{name: "a rule on a map's values", since: crdRules, want: byRule(at("spec.margins[example.com/top]", "positive"))},
	{name: "a rule at the root", since: crdRules, want: byRule(at("spec.trial", "is refused"))},
	{name: "a rule at the root that forbids", since: crdRules, want: byRule(at("spec.trial", "is forbidden"))},
	{name: "a rule at the root that requires", since: crdRules, want: byRule(at("spec.ink", "is needed"))},
	{
		name: "a rule with a fieldPath", since: crdRules, want: byRule(at("spec.ink", "is placed")),
		before: map[int]want{ruleOptions: byRule(at("spec", "is placed"))},
	},
	{
		name: "a rule whose reason drops its message", since: crdRules, want: byRule(at("spec", "Duplicate value")),
		before: map[int]want{ruleOptions: byRule(at("spec", "is dropped"))},
	},
	{name: "a rule that meets no key", since: crdRules, want: byRule(crash("spec", "no such key: pages"))},
	{name: "a rule that meets another type", since: crdRules, want: byRule(crash("spec.gutter", "no such overload"))},
	{name: "a rule that costs too much", since: crdRules, want: byRule(crash("spec.signatures", "cost limit"))},
	// The server falls back on the rule's text, and says nothing of the crash.
	{name: "a message that crashes", since: crdRules, want: byRule(at("spec.title", "failed rule: self != 'Lost'"))},
}

var webhookRows = []row{
	{name: "a webhook's denial", want: byWebhook(at("", "the press is busy"))},
	{name: "a webhook's bare denial", want: byWebhook(at("", "")).saying("without explanation")},
	{name: "a webhook's causes", want: byWebhook(at("spec.ink", "is dry"))},
	{name: "a webhook's list", want: byWebhook(at("spec.ink", "dry, old"), at("spec.pages", "Required value"))},
	{name: "a webhook's joined errors", want: byWebhook(at("spec.ink", "is dry"), at("spec.pages", "are lacking"))},
	{
		name: "a knative webhook's errors",
		want: byWebhook(at("spec.ink", "missing field(s): use one of: red, black"), at("spec.pages", "missing")),
	},
	{name: "a webhook that imitates a policy", want: byWebhook(at("", "ValidatingAdmissionPolicy 'p'"))},
	{name: "a webhook's warnings", want: accepts().warning("dusty", "worn")},
}

var policyRows = []row{
	{
		name: "a policy's denials", since: policies,
		want: byPolicy(at("", "failed expression"), at("spec.ink", "is dry")).
			saying("'strict' with binding 'strict' denied request: spec.ink: is dry"),
	},
	{name: "a policy that crashes", since: policies, want: byPolicy(crash("", "no such key: pages"))},
	{name: "match conditions that crash", since: policies, want: byPolicy(crash("", "no such key: ink]"))},
	{name: "an audit annotation that crashes", since: policies, want: byPolicy(crash("", "no such key: pages"))},
	{name: "a crash that is ignored", since: policies, want: accepts(crash("", "no such key: pages"))},
	{name: "a missing parameter", since: policies, want: byPolicy(at("", "no params found")).saying("'unconfigured'")},
	{name: "a mutation that crashes", since: mutatingPolicies, want: byPolicy(crash("", "no such key: pages"))},
}

var patchRows = []row{
	{
		name: "a patch with an unknown field", since: strictFields,
		want: rejects(spec.LayerDecode, at("spec.pagse", "unknown field")),
	},
	{name: "a patch that does not apply", want: rejects(spec.LayerDecode, at("", "does not apply"))},
	{name: "an apply with an unknown field", want: rejects(spec.LayerDecode, at("spec.pagse", "not declared"))},
	{
		name: "an apply of the wrong types",
		want: bySchema(at("spec.ink", "expected string"), at("spec.pages", "expected numeric")),
	},
	{name: "a conflict", want: bySchema(at("spec.pages", `conflict with "unhook-owner"`))},
}

var errorRows = []row{
	{name: "a subresource that is lacking", want: fails(spec.FaultCase, "ConfigMap has no eviction subresource")},
	{name: "a webhook's own 500", want: fails(spec.FaultWebhook, "out of paper")},
	{name: "a webhook's recovered panic", want: fails(spec.FaultWebhook, "panic: jammed")},
	{name: "a webhook that is down", want: fails(spec.FaultWebhook, "HTTP 503")},
	{name: "a webhook that hangs", want: fails(spec.FaultWebhook, "failed to call webhook: context deadline")},
	{name: "a webhook that patches a delete", want: fails(spec.FaultWebhook, "attempted to modify the object")},
	{name: "a missing parameter that is ignored", since: policies, want: fails(spec.FaultServer, "to configure")},
	{name: "an object that exists", want: fails(spec.FaultServer, "already exists")},
	{name: "a terminating namespace", want: fails(spec.FaultServer, "is being terminated; the server itself")},
}

func TestRecordedResponses(t *testing.T) {
	recorded := loadRecordings(t)
	NewWithT(t).Expect(rows).To(HaveLen(len(recorded.requests)), "each case needs a row")

	for _, row := range rows {
		for _, minor := range recordedMinors {
			t.Run(fmt.Sprintf("%s on 1.%d", row.name, minor), func(t *testing.T) {
				if err := row.on(minor).check(recorded.ask(t, minor, row.name)); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

// A pattern that no row depends on could be wrong, or fall behind the server, and no test would say so.
func TestEveryPatternDecidesARow(t *testing.T) {
	patterns := map[string]**regexp.Regexp{
		"webhookDenial": &webhookDenial, "webhookFailure": &webhookFailure, "relayAddress": &relayAddress,
		"undecodable": &undecodable, "unknownField": &unknownField,
		"policyDenial": &policyDenial, "mutationDenial": &mutationDenial,
		"policyMisconfigured": &policyMisconfigured, "policyCrash": &policyCrash,
		"undecodablePatch": &undecodablePatch, "untypedApply": &untypedApply, "typeError": &typeError,
		"paramsDenial": &paramsDenial,
		"quotedValue":  &quotedValue, "ruleCrash": &ruleCrash, "schemaWording": &schemaWording,
		"nameWording": &nameWording, "fieldInMessage": &fieldInMessage, "rulePrefix": &rulePrefix,
		"fieldFirst": &fieldFirst, "nextInList": &nextInList, "fieldsLast": &fieldsLast, "listIndex": &listIndex,
	}
	g := NewWithT(t)
	code, err := os.ReadFile("wording.go")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(patterns).To(HaveLen(strings.Count(string(code), "regexp.MustCompile")), "list each pattern here")

	recorded := loadRecordings(t)
	for name, pattern := range patterns {
		t.Run(name, func(t *testing.T) {
			original := *pattern
			*pattern = regexp.MustCompile(`$never`)
			defer func() { *pattern = original }()

			newest := slices.Max(recordedMinors)
			breaks := func(r row) bool { return r.on(newest).check(recorded.ask(t, newest, r.name)) != nil }
			if !slices.ContainsFunc(rows, breaks) {
				t.Error("every row holds without this pattern; add a case that needs it")
			}
		})
	}
}

func statusResponse(code int, message string) Response {
	return Response{Code: code, Body: fmt.Appendf(nil, `{"kind":"Status","message":%q}`, message)}
}

// These responses are written by hand, since no small request gets them from a healthy server.
func TestWhatIsNotUnderstoodIsAnError(t *testing.T) {
	recorded := loadRecordings(t)

	ofAnotherKind := recorded.responses[34]["a built-in kind"]
	failedPolicy := recorded.responses[34]["a policy's denials"]
	failedPolicy.Code = http.StatusInternalServerError

	for _, row := range []struct {
		name     string
		response Response
		want     want
	}{
		{"no status", Response{Code: 502, Body: []byte("gateway\n")}, fails(spec.FaultServer, "HTTP 502: gateway")},
		{"a redirect", Response{Code: 301}, fails(spec.FaultServer, "HTTP 301")},
		{"invalid with no cause", statusResponse(422, "is invalid"), fails(spec.FaultServer, "is invalid")},
		{"invalid of another kind", ofAnotherKind, fails(spec.FaultServer, "ConfigMap")},
		{"a policy's words with a 500", failedPolicy, fails(spec.FaultServer, "is dry")},
		{"a bad request", statusResponse(400, "another name"), fails(spec.FaultCase, "another name")},
		{"too large", statusResponse(413, "limit is 3145728"), fails(spec.FaultCase, "limit is")},
		{"a timeout", statusResponse(504, "Timeout"), fails(spec.FaultServer, "Timeout")},
	} {
		t.Run(row.name, func(t *testing.T) {
			g, stage := NewWithT(t), &replayStage{bundle: recorded.bundle, underTest: row.response}

			outcome := NewAsker(recorded.bundle, nil).Ask(t.Context(), stage, recorded.requests["a valid object"])

			g.Expect(row.want.check(outcome)).To(Succeed())
			g.Expect(outcome.TimedOut).To(Equal(row.response.Code == http.StatusGatewayTimeout))
		})
	}
}

func TestTheDenialsOfSeveralWebhooksAreJoined(t *testing.T) {
	const name = "a webhook's denial"
	recorded := loadRecordings(t)
	response := recorded.responses[34][name]
	response.Webhooks.Denials = []webhook.Denial{
		{Webhook: "a.example.com", Status: metav1.Status{Message: "spec.ink: is dry"}},
		{Webhook: "b.example.com", Status: metav1.Status{Reason: "spec.pages: are lacking"}},
	}
	recorded.responses[34][name] = response

	joined := byWebhook(at("spec.ink", "is dry"), at("spec.pages", "are lacking")).saying(`"a.example.com" denied`)
	NewWithT(t).Expect(joined.check(recorded.ask(t, 34, name))).To(Succeed())
}
