package workload

import (
	"slices"
	"strings"
)

const kubeconfig = "$(KUBECONFIG)"

var isKubeconfig = among("kubeconfig kubeconfigfile kubeconfigpath")

// pointKubeconfigs replaces each kubeconfig that the Deployment names, so that none leads to a real cluster.
func (p *plan) pointKubeconfigs() {
	for _, o := range p.options {
		name := strings.Join(o.words, "")
		isFile := isKubeconfig(name) || strings.Contains(name, "kubeconfig") && strings.Contains(o.value, "/")

		if o.isGiven && o.value != "" && isFile {
			o.set(kubeconfig)
		}
	}
}

// leaveThePod gives a program what it would otherwise learn from running in a pod.
func (p *plan) leaveThePod() {
	for _, o := range p.where(func(o *option) bool { return !o.IsBool }) {
		if isKubeconfig(strings.Join(o.words, "")) {
			o.set(kubeconfig)
		}
	}

	// knative's own servers are in no source of the project's. A second copy would fail on the profiler's port.
	isKnative := p.variable("SYSTEM_NAMESPACE").isGiven
	if isKnative {
		p.variable("PROFILING_PORT").set("0")
		p.variable("METRICS_PROMETHEUS_HOST").set(loopback)
	}
}

// nameItsPlace sets the usual variables for a program's namespace and Service, if it reads them and they are unset.
func (p *plan) nameItsPlace() {
	for _, o := range p.where(func(o *option) bool { return o.IsVariable && !o.isGiven }) {
		switch o.Name {
		case "SYSTEM_NAMESPACE", "POD_NAMESPACE":
			o.set(p.Namespace)
		case "WEBHOOK_SERVICE", "WEBHOOK_SERVICE_NAME":
			o.set(p.Service)
		}
	}
}

// variable returns the option for a variable, which it adds if there is none.
func (p *plan) variable(name string) *option {
	flag := Flag{Name: name, IsVariable: true}
	if i := slices.IndexFunc(p.options, func(o *option) bool { return o.isSameAs(flag) }); i >= 0 {
		return p.options[i]
	}

	added := &option{Flag: flag, words: nameOf(name)}
	p.options = append(p.options, added)
	return added
}
