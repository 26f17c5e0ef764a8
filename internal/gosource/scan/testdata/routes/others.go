package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

func changes(before, after *Kiln) error {
	var errs faults
	if before.Spec.Fuel != after.Spec.Fuel {
		// needs Kiln UPDATE: spec.fuel unequal old spec.fuel
		errs = append(errs, errors.New("another fuel"))
	}
	if before.Spec.Burner != nil && !reflect.DeepEqual(before.Spec.Burner, after.Spec.Burner) {
		// needs Kiln UPDATE: old spec.burner set; spec.burner unequal old spec.burner
		errs = append(errs, errors.New("another burner"))
	}
	if !equality.Semantic.DeepEqual(after.Spec.Shelves, before.Spec.Shelves) {
		// needs Kiln UPDATE: spec.shelves unequal old spec.shelves
		errs = append(errs, errors.New("other shelves"))
	}
	for _, row := range []struct{ was, is string }{
		{before.Spec.Cone, after.Spec.Cone}, {before.Spec.Pilot.Shelf, after.Spec.Pilot.Shelf},
	} {
		if row.was != "" && row.was != row.is {
			// needs Kiln UPDATE: old spec.cone set; spec.cone unequal old spec.cone
			// needs Kiln UPDATE: old spec.pilot.shelf set; spec.pilot.shelf unequal old spec.pilot.shelf
			errs = append(errs, errors.New("a fixed field changes"))
		}
	}
	if before.Spec.Size.Cmp(after.Spec.Size) == 1 {
		// needs Kiln UPDATE: spec.size below old spec.size
		errs = append(errs, errors.New("it shrinks"))
	}
	return errors.Join(errs...)
}

func (v *validator) siblings(ctx context.Context, kiln *Kiln) error {
	var all KilnList
	_ = v.client.List(ctx, &all)

	var errs faults
	for _, other := range all.Items {
		if other.Spec.Cone == kiln.Spec.Cone {
			// needs Kiln CREATE: spec.cone equal sibling spec.cone
			errs = append(errs, errors.New("the cone is taken"))
		}
	}
	return errors.Join(append(errs, together(with(&all, kiln)))...)
}

func with(list *KilnList, kiln *Kiln) *KilnList {
	list = list.DeepCopyObject().(*KilnList)
	list.Items = append(list.Items, *kiln)
	return list
}

func together(list *KilnList) error {
	for _, kiln := range list.Items {
		if kiln.Spec.Heat < 0 {
			// needs Kiln CREATE: spec.heat below 0
			return errors.New("one of them is frozen")
		}
	}
	return nil
}

type handler struct{ decoder admission.Decoder }

func (h *handler) Handle(_ context.Context, request admission.Request) admission.Response {
	var kiln, before Kiln
	if request.Operation == admissionv1.Delete {
		_ = h.decoder.DecodeRaw(request.OldObject, &kiln)
	} else {
		_ = h.decoder.Decode(request, &kiln)
	}

	switch request.Operation {
	case admissionv1.Update:
		if json.Unmarshal(request.OldObject.Raw, &before) == nil && kiln.Spec.Heat > before.Spec.Heat {
			// needs Kiln UPDATE: spec.heat above old spec.heat
			return admission.Denied("it gets hotter")
		}
	case admissionv1.Delete:
		if kiln.Spec.Heat > 50 {
			// needs Kiln DELETE: spec.heat above 50
			return admission.Denied("it is still warm")
		}
	}
	return admission.Allowed("")
}

func serve() {
	http.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			return
		}

		review.Response = &admissionv1.AdmissionResponse{Allowed: true}
		if err := untyped(review.Request); err != nil {
			review.Response = &admissionv1.AdmissionResponse{Result: &metav1.Status{Message: err.Error()}}
		}
		_ = json.NewEncoder(w).Encode(review)
	})
}

func untyped(request *admissionv1.AdmissionRequest) error {
	var object unstructured.Unstructured
	_ = object.UnmarshalJSON(request.Object.Raw)

	var errs faults
	if fuel, found, _ := unstructured.NestedString(object.Object, "spec", "fuel"); found && fuel == "peat" {
		// needs : spec.fuel equal "peat"
		errs = append(errs, errors.New("no peat"))
	}

	var tree map[string]any
	_ = json.Unmarshal(request.Object.Raw, &tree)
	if spec, ok := tree["spec"].(map[string]any); ok && spec["cone"] == "04" {
		// needs : spec set; spec.cone equal "04"
		errs = append(errs, errors.New("no bisque"))
	}

	if request.Kind.Kind == "Kiln" && !slices.Contains(request.UserInfo.Groups, "potters") {
		// needs Kiln: request userInfo.groups[*] unequal "potters"
		errs = append(errs, errors.New("only potters may"))
	}
	if burner := lookUp(request.Name); burner.Shelf == "top" {
		// needs : shelf equal "top"
		errs = append(errs, errors.New("a burner on top"))
	}
	return errors.Join(errs...)
}

var found = make(chan *Burner)

func lookUp(string) *Burner { return <-found }

func (b *Burner) DeepCopyInto(out *Burner) { *out = *b }
