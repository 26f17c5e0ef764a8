module example.com/looms

go 1.22

require (
	example.com/rules v0.0.0
	github.com/slok/kubewebhook v0.0.0
	knative.dev/pkg v0.0.0
	sigs.k8s.io/controller-runtime v0.0.0
)

// These have only the shapes of the frameworks that they stand for.
replace (
	example.com/rules => ./rules
	github.com/slok/kubewebhook => ./kubewebhook
	knative.dev/pkg => ./knative
	sigs.k8s.io/controller-runtime => ./runtime
)
