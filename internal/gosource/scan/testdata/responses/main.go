// A webhook that fills in the API's own responses by hand.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"

	v1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func literals(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	switch r.Name {
	case "a":
		return &v1.AdmissionResponse{ // want {is spelled out}
			Allowed: false,
			Result:  &metav1.Status{Message: "is spelled out"},
		}
	case "b":
		return &v1.AdmissionResponse{Result: &metav1.Status{Reason: "has only a reason"}} // want {has only a reason}
	case "c":
		return &v1.AdmissionResponse{Allowed: false} // want denied, with no message
	case "d":
		return &v1.AdmissionResponse{UID: r.UID} // want denied, with no message
	}
	return &v1.AdmissionResponse{Allowed: true, Result: &metav1.Status{Message: "is welcome"}}
}

func changed(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	response := &v1.AdmissionResponse{Allowed: true, Result: &metav1.Status{}}
	if r.Name == "a" {
		response.Allowed = false
		response.Result = &metav1.Status{Message: "gets a status"} // want {gets a status}
	}
	if r.Name == "b" {
		response.Allowed = false
		response.Result.Message = "gets a message" // want {gets a message}
	}
	return response
}

func pessimistic(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	response := &v1.AdmissionResponse{Allowed: false}
	if r.Name == "a" {
		response.Result = &metav1.Status{Message: "stays refused"} // want {stays refused}
		return response
	}

	response.Allowed = true
	return response
}

func failed(err error) *v1.AdmissionResponse {
	return &v1.AdmissionResponse{Result: &metav1.Status{Message: err.Error()}}
}

func answer(allowed bool, why string) *v1.AdmissionResponse {
	response := &v1.AdmissionResponse{Allowed: allowed}
	if !allowed {
		response.Result = &metav1.Status{Message: why}
	}
	return response
}

func helped(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	var object struct{ Width int }
	if err := json.Unmarshal(r.Object.Raw, &object); err != nil {
		return failed(err) // want the error of json.Unmarshal
	}

	switch object.Width {
	case 1:
		return failed(errors.New("is handed on")) // want {is handed on}
	case 2:
		return answer(false, "is answered") // want {is answered}
	}
	return answer(true, "is welcome")
}

func flagged(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	allowed := true
	var result *metav1.Status
	if r.Name == "a" {
		allowed = false
		result = &metav1.Status{Message: "is flagged"} // want {is flagged}
	}
	return &v1.AdmissionResponse{Allowed: allowed, Result: result}
}

func caused(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	var causes []metav1.StatusCause
	if r.Name == "a" {
		causes = append(causes, metav1.StatusCause{Field: "name", Message: "is a cause"}) // want name: {is a cause}
	}
	if len(causes) > 0 {
		return &v1.AdmissionResponse{Result: &metav1.Status{
			Message: "see the causes", Details: &metav1.StatusDetails{Causes: causes},
		}}
	}
	return &v1.AdmissionResponse{Allowed: true}
}

func isSound(r *v1.AdmissionRequest) bool {
	if r.Name == "a" {
		return false // want denied, with no message
	}
	if r.Name == "b" {
		return false // want denied, with no message
	}
	return true
}

func mute(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	return &v1.AdmissionResponse{Allowed: isSound(r)}
}

type outcome struct {
	ok  bool
	why string
}

func weigh(r *v1.AdmissionRequest) outcome {
	if r.Name == "a" {
		return outcome{why: fmt.Sprintf("%s is heavy", r.Name)} // want %s {is heavy}
	}
	return outcome{ok: true, why: "is light enough"}
}

func weighed(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	o := weigh(r)
	return &v1.AdmissionResponse{Allowed: o.ok, Result: &metav1.Status{Message: o.why}}
}

func empty(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	if r.Name == "a" {
		return &v1.AdmissionResponse{} // want denied, with no message
	}
	return &v1.AdmissionResponse{Allowed: true}
}

func allowedLast(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	response := &v1.AdmissionResponse{}
	if r.Name == "a" {
		response.Result = &metav1.Status{Message: "is never allowed"} // want {is never allowed}
		return response
	}

	response.Allowed = true
	return response
}

func summed(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	response, why := &v1.AdmissionResponse{Allowed: true}, ""
	if r.Name == "a" {
		response.Allowed = false
		why += "is summed up" // want {is summed up}
	}
	if r.Namespace == "a" {
		response.Allowed = false
		why += "is summed up too" // want {is summed up too}
	}
	if !response.Allowed {
		response.Result = &metav1.Status{Message: why}
	}
	return response
}

func copied(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	inner := literals(r)
	return &v1.AdmissionResponse{UID: r.UID, Allowed: inner.Allowed, Result: inner.Result}
}

func signed(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	response := literals(r)
	if !response.Allowed {
		response.Result.Message = fmt.Sprintf("the loom says: %s", response.Result.Message)
	}
	return response
}

func note(response *v1.AdmissionResponse, why string) { response.Result.Message += why }

func noted(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	response := changed(r)
	if r.Name == "c" {
		note(response, "is noted") // want %s{is noted}
	}
	return response
}

func main() {
	for i, admit := range []func(*v1.AdmissionRequest) *v1.AdmissionResponse{
		literals, changed, pessimistic, helped, flagged, caused, mute, weighed,
		empty, allowedLast, summed, copied, signed, noted, gathered,
	} {
		http.HandleFunc(fmt.Sprint("/", i), func(w http.ResponseWriter, r *http.Request) {
			var review v1.AdmissionReview
			_ = json.NewDecoder(r.Body).Decode(&review)
			review.Response = admit(review.Request)
			_ = json.NewEncoder(w).Encode(review)
		})
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:0", nil))
}
