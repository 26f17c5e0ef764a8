package builder

type WebhookBuilder struct{}

func (b *WebhookBuilder) For(any) *WebhookBuilder { return b }

func AddToScheme(...any) {}
