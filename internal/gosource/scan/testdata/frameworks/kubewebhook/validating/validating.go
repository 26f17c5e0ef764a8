package validating

import "context"

type AdmissionReview struct{ Name string }

type ValidatorResult struct {
	Valid   bool
	Message string
}

func NewWebhook(func(context.Context, *AdmissionReview) (*ValidatorResult, error)) {}
