package envtest

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/spec"
)

// This file records the responses over which package admit is tested. It is here
// since only this package sees a response before it is classified.

const admitTestdata = "../internal/admit/testdata"

var recordFlag = flag.String("record", "",
	"run no test, and record package admit's responses from these `versions` of Kubernetes, such as 1.30,1.34")

func TestMain(m *testing.M) {
	flag.Parse()
	if *recordFlag == "" {
		os.Exit(m.Run())
	}

	for kubernetes := range strings.SplitSeq(*recordFlag, ",") {
		if err := record(context.Background(), kubernetes); err != nil {
			fmt.Fprintf(os.Stderr, "Kubernetes %s: %v\n", kubernetes, err)
			os.Exit(1)
		}
	}
}

// record writes a file of one response to a line, so that a diff shows which changed.
func record(ctx context.Context, kubernetes string) (err error) {
	suite, err := spec.Load(admitTestdata, spec.AllowUnanswered())
	if err != nil {
		return err
	}
	s, err := startFirstServed(ctx, Engine{Kubernetes: kubernetes, Log: os.Stderr}, suite.Targets)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	var lines []byte
	for _, c := range suite.Cases {
		recording := &recordingStage{stage: &stage{server: s}}
		outcome := s.asker.Ask(ctx, recording, c.Request)
		if err := recording.clear(ctx); err != nil {
			return err
		}
		if recording.response.Code == 0 {
			return fmt.Errorf("%q had no response: %s", c.Name, outcome.Message)
		}

		line, err := json.Marshal(struct {
			Case, Kubernetes string
			admit.Response
		}{c.Name, s.release.String(), recording.response})
		if err != nil {
			return err
		}
		lines = append(append(lines, line...), '\n')
	}

	return os.WriteFile(filepath.Join(admitTestdata, "responses", kubernetes+".jsonl"), lines, 0o644)
}

func startFirstServed(ctx context.Context, engine Engine, targets []spec.Target) (*server, error) {
	for _, target := range targets {
		target.Webhook = &spec.Webhook{Handler: http.HandlerFunc(replyAsTold)}

		started, err := engine.Start(ctx, target)
		if err == nil {
			return started.(*server), nil
		}
		if !errors.Is(err, spec.ErrNotServed) {
			return nil, err
		}
	}
	return nil, errors.New("it serves none of the targets")
}

// recordingStage keeps the response to the call under test.
type recordingStage struct {
	*stage
	response admit.Response
}

func (r *recordingStage) Send(ctx context.Context, call admit.Call) (admit.Response, error) {
	response, err := r.stage.Send(ctx, call)
	if !call.Preparing {
		r.response = response
	}
	return response, err
}

// replyAsTold is a webhook that answers with the object's spec.reply, and allows an object that has none.
func replyAsTold(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	var press struct {
		Spec struct {
			Trial string
			Reply *admissionv1.AdmissionResponse
		}
	}

	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	if r.URL.Path == "/hang" {
		<-r.Context().Done()
		return
	}

	object := review.Request.Object.Raw
	if review.Request.Operation == admissionv1.Delete {
		object = review.Request.OldObject.Raw
	}
	if json.Unmarshal(object, &press) != nil || press.Spec.Trial == "down" {
		http.Error(w, "down", http.StatusServiceUnavailable)
		return
	}

	reply := press.Spec.Reply
	if reply == nil {
		reply = &admissionv1.AdmissionResponse{Allowed: true}
	}
	reply.UID = review.Request.UID
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Response: reply,
	})
}
