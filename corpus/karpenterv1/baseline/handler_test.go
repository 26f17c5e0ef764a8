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
	for body, want := range map[string]string{
		`not JSON`:                               "must be an AdmissionReview",
		`{}`:                                     "must be an AdmissionReview",
		`{"request": {"kind": {"kind": "Pod"}}}`: `not "Pod"`,
		`{"request": {"kind": {"kind": "NodePool"}}}`:                                      "reading the object",
		`{"request": {"kind": {"kind": "NodePool"}, "operation": "UPDATE", "object": {}}}`: "reading the old object",
	} {
		response := httptest.NewRecorder()
		Handler().ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/validate", strings.NewReader(body)))
		if response.Code != http.StatusBadRequest || !strings.Contains(response.Body.String(), want) {
			t.Errorf("%s: got %d %s, want 400 with %q", body, response.Code, response.Body, want)
		}
	}
}

type panicking struct{ runtime.Unknown }

func (*panicking) UnmarshalJSON([]byte) error { panic("out of range") }

func TestAPanicIsARefusal(t *testing.T) {
	k := kind{func() runtime.Object { return &panicking{} }, regexp.MustCompile(`^$`)}
	causes := k.check(t.Context(), document{})
	if len(causes) != 1 || causes[0].Message != "Karpenter panics: out of range" {
		t.Errorf("got %v, want one cause that names the panic", causes)
	}
}
