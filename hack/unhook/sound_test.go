package main_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/unhook/unhook/internal/fixture"
)

var sideEffects = edit{"webhook.yaml", "sideEffects: None", "sideEffects: NoneOnDryRun"}

func webhookKey(line string) edit {
	return edit{"unhook.yaml", "    webhook:\n", "    webhook:\n      " + line + "\n"}
}

// thriftyWebhook is the kilns' webhook, but that it allows every dry run, and denies with code 500.
func thriftyWebhook(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // the kilns' webhook refuses a short one
	r.Body = io.NopCloser(bytes.NewReader(body))
	recorder := httptest.NewRecorder()
	fixture.Webhook(1300).ServeHTTP(recorder, r)

	var asked, answer admissionv1.AdmissionReview
	if json.Unmarshal(body, &asked) != nil || json.Unmarshal(recorder.Body.Bytes(), &answer) != nil {
		http.Error(w, recorder.Body.String(), http.StatusBadRequest)
		return
	}

	answer.Response.Allowed = answer.Response.Allowed || *asked.Request.DryRun
	answer.Response.Result.Code = http.StatusInternalServerError
	_ = json.NewEncoder(w).Encode(answer) // the caller reports an answer that it did not get
}

func TestEveryCommandTakesTheWebhooksSettings(t *testing.T) {
	t.Parallel()
	dryRun, denialCodes := webhookKey("dryRun: false"), webhookKey("denialCodes: [500]")

	for name, args := range map[string][]string{
		"check":  {"check"},
		"record": {"record", "--to", "webhook.json"},
		"hunt":   {"hunt", "--tries", "50"},
		"audit":  {"audit", "-f", "cases/_base.yaml"},
		"cover":  {"cover"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			undecided := kilnsServedBy(t, thriftyWebhook, withoutCEL, sideEffects, denialCodes)
			unhook(t, undecided, args...).want(t, 2, "NoneOnDryRun")

			decided := kilnsServedBy(t, thriftyWebhook, withoutCEL, sideEffects, denialCodes, dryRun)
			unhook(t, decided, args...).want(t, 0)

			unhook(t, kilnsServedBy(t, thriftyWebhook, withoutCEL, denialCodes), args...).want(t, 0)
		})
	}
}

// cover starts a command once, for all the variants of its target.
func TestAWebhookThatIsSharedKeepsItsSettings(t *testing.T) {
	t.Parallel()
	withRules := edit{"unhook.yaml", "    stripCEL: true\n", ""}

	plain := unhook(t, kilns(t, withoutCEL, withoutPolicy, withRules), "cover")
	chosen := kilns(t, withoutCEL, withoutPolicy, withRules, sideEffects, webhookKey("dryRun: false"))

	unhook(t, chosen, "cover").want(t, plain.status, plain.stdout)
}

func TestAPanicShowsItsStack(t *testing.T) {
	t.Parallel()

	dir := kilns(t, webhookFlags("--fault=panic"), withoutCEL, withoutPolicy)
	unhook(t, dir, "check").want(t, 2, "panic: cracked", "main.answer at ", "kilnhook/main.go:")
}
