package baseline

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
)

// Answering these with a refusal would pass a broken set-up off as a verdict.
func TestBadRequestsGetNoVerdict(t *testing.T) {
	for _, test := range []struct{ name, body, want string }{
		{"not JSON", `not JSON`, "must be an AdmissionReview"},
		{"no request", `{}`, "must be an AdmissionReview"},
		{"another kind", `{"request": {"kind": {"kind": "Pod"}}}`, `not "Pod"`},
		{"no object", `{"request": {"kind": {"kind": "NodePool"}}}`, "reading the object"},
		{
			"no old object",
			`{"request": {"kind": {"kind": "NodePool"}, "operation": "UPDATE", "object": {}}}`,
			"reading the old object",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			request := httptest.NewRequest(http.MethodPost, "/validate", strings.NewReader(test.body))
			response := httptest.NewRecorder()
			Handler().ServeHTTP(response, request)

			if response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), test.want) {
				t.Errorf("got %d %s, want 400 with %q", response.Code, response.Body, test.want)
			}
		})
	}
}

type panicking struct{ runtime.Unknown }

func (*panicking) UnmarshalJSON([]byte) error { panic("out of range") }

func TestAPanicIsARefusal(t *testing.T) {
	k := kind{empty: func() runtime.Object { return &panicking{} }, quantities: regexp.MustCompile(`^$`)}
	causes := k.check(t.Context(), document{})
	if len(causes) != 1 || causes[0].Message != "Karpenter panics: out of range" {
		t.Errorf("got %v, want one cause that names the panic", causes)
	}
}
