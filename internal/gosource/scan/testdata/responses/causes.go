package main

import (
	"fmt"
	"strconv"

	v1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func cause(field, message string) metav1.StatusCause {
	return metav1.StatusCause{Type: metav1.CauseTypeFieldValueInvalid, Field: field, Message: message}
}

func withReed(causes []metav1.StatusCause) []metav1.StatusCause {
	return append(causes, metav1.StatusCause{Type: metav1.CauseTypeFieldValueRequired, Message: "needs a reed"})
}

func orElse(causes []metav1.StatusCause, err error) []metav1.StatusCause {
	if len(causes) == 0 {
		return []metav1.StatusCause{cause("spec", err.Error())} // want spec: %s
	}
	return causes
}

func faults(r *v1.AdmissionRequest) field.ErrorList {
	if r.Name == "e" {
		return field.ErrorList{field.Forbidden(nil, "is converted")} // want Forbidden: {is converted}
	}
	return nil
}

func causesOf(r *v1.AdmissionRequest) (causes []metav1.StatusCause) {
	switch r.Name {
	case "a":
		return []metav1.StatusCause{{Type: "Odd", Field: "spec.a", Message: "is in a list"}} // want spec.a: {is in a list}
	case "b":
		causes = append(causes, cause("spec.b", "is from a helper")) // want spec.b: {is from a helper}
	case "c":
		causes = withReed(causes) // want {needs a reed}
	case "d":
		causes = append(causes, metav1.StatusCause{Type: "Mute", Field: "spec.d"}) // want spec.d
	}

	for _, fault := range faults(r) {
		causes = append(causes, metav1.StatusCause{Field: fault.Field, Message: fault.Detail})
	}
	if _, err := strconv.Atoi(r.Name); err != nil {
		causes = append(causes, cause("name", "is no number: "+err.Error())) // want name: {is no number:} %s
		return orElse(causes, err)
	}
	return causes
}

func gathered(r *v1.AdmissionRequest) *v1.AdmissionResponse {
	causes := causesOf(r)
	if len(causes) == 0 {
		return &v1.AdmissionResponse{Allowed: true}
	}

	message := ""
	for _, c := range causes {
		message = fmt.Sprintf("%s, %s: %s", message, c.Field, c.Message)
	}
	return &v1.AdmissionResponse{Result: &metav1.Status{Message: message, Details: &metav1.StatusDetails{Causes: causes}}}
}
