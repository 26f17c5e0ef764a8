package spec

import "github.com/unhook/unhook/internal/gosource"

// readsSource reports whether the rejections in a target's source are to be listed.
// A candidate's are not: they have no baseline to be lost from.
func (s *Suite) readsSource(target Target) bool {
	isBaseline := target.Name == s.Targets[0].Name && !s.BaselineLeftOut
	return isBaseline && target.Webhook != nil && (s.ReadSource || s.MinAccounted > 0)
}

// withSource returns a target as an engine is to get it: with patterns only if it is to read them.
func (s *Suite) withSource(target Target) Target {
	if target.Webhook == nil {
		return target
	}

	webhook := *target.Webhook
	switch {
	case !s.readsSource(target):
		webhook.Source = nil
	case webhook.Source == nil:
		webhook.Source = []string{gosource.MainModule}
	}

	target.Webhook = &webhook
	return target
}
