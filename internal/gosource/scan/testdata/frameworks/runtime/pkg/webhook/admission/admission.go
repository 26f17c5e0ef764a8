package admission

type Warnings []string

type Validator interface{ ValidateCreate() (Warnings, error) }

func ValidatingWebhookFor(Validator) {}
