// An operator whose rejections lie behind conditions of many shapes.
package main

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

type Kiln struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec `json:"spec"`
}

type Spec struct {
	Firing  `json:",inline"`
	Fuel    Fuel                `json:"fuel,omitempty"`
	Burner  *Burner             `json:"burner"`
	Pilot   *Burner             `json:"pilot"`
	Shelves []Shelf             `json:"shelves"`
	Tags    map[string]string   `json:"tags"`
	Vented  *bool               `json:"vented"`
	Soak    metav1.Duration     `json:"soak"`
	Size    resource.Quantity   `json:"size"`
	Limits  corev1.ResourceList `json:"limits"`
}

type Fuel string

type Firing struct {
	Heat int    `json:"heat"`
	Cone string `json:"cone"`
}

type Burner struct {
	Jets  *int32 `json:"jets"`
	Shelf string `json:"shelf"`
}

type Shelf struct {
	Name   string   `json:"name"`
	Level  int      `json:"level"`
	Glazes []string `json:"glazes"`
}

type KilnList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []Kiln `json:"items"`
}

func (k *Kiln) DeepCopyObject() runtime.Object     { return new(*k) }
func (l *KilnList) DeepCopyObject() runtime.Object { return new(*l) }

type validator struct {
	client  client.Reader
	maxHeat int
}

func (v *validator) ValidateCreate(ctx context.Context, object runtime.Object) (admission.Warnings, error) {
	kiln, ok := object.(*Kiln)
	if !ok {
		return nil, nil
	}
	return nil, errors.Join(v.validate(kiln), v.siblings(ctx, kiln))
}

func (v *validator) ValidateUpdate(_ context.Context, before, after runtime.Object) (admission.Warnings, error) {
	return nil, errors.Join(v.validate(after.(*Kiln)), changes(before.(*Kiln), after.(*Kiln)))
}

func (v *validator) ValidateDelete(_ context.Context, object runtime.Object) (admission.Warnings, error) {
	if object.(client.Object).GetLabels()["state"] == "firing" {
		// needs DELETE: metadata.labels[*]{state} equal "firing"
		return nil, errors.New("it is being fired")
	}
	return nil, nil
}

func (v *validator) validate(kiln *Kiln) error {
	var errs []error
	for _, check := range []func(*Kiln) error{
		v.settings, blocks, fields, polarity, helpers, tables, parsers, characters, duplicates, counts, references,
		callbacks, recursion, sums,
	} {
		errs = append(errs, check(kiln))
	}
	return errors.Join(errs...)
}

func main() {
	admission.WithCustomValidator(runtime.NewScheme(), &Kiln{}, &validator{maxHeat: 1300})
	_ = admission.Webhook{Handler: &handler{}}
	serve()
}
