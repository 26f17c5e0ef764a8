package workload

import (
	"cmp"
	"net"
	"slices"
	"strconv"

	"github.com/unhook/unhook/internal/lists"
)

const (
	// controllerRuntimePort is where controller-runtime serves webhooks by default.
	controllerRuntimePort = 9443

	addressWords  = " addr address listen bind "
	listenerWords = addressWords + " port host ip "
)

// listening reads the option's value as a place to listen on: 8443, :8443 or 0.0.0.0:8443. port is 0 if it is none.
func (o *option) listening() (port int, hasHost bool) {
	if host, digits, err := net.SplitHostPort(o.value); err == nil && isLocal(host) {
		port, _ = strconv.Atoi(digits)
		return port, true
	}
	if o.words.has("port p") {
		port, _ = strconv.Atoi(o.value)
	}
	return port, false
}

// listenOn sets the port, and loopback too if the option takes a host.
func (o *option) listenOn(port string) {
	if _, hasHost := o.listening(); hasHost || !o.words.has("port p") {
		port = loopback + ":" + port
	}
	o.set(port)
}

// pointListeners has the webhook listen on $(PORT), and keeps other servers out of the way of a second copy.
// It returns the webhook's port if nothing sets that.
func (p *plan) pointListeners() (fixed int) {
	serving := p.servingOptions()

	for _, o := range p.where(func(o *option) bool { return !o.IsBool }) {
		switch {
		case slices.Contains(serving, o):
			o.listenOn("$(PORT)")
		case p.isHost(o):
			o.set(loopback)
		case p.isOtherListener(o):
			o.listenOn("0")
		}
	}
	if len(serving) > 0 {
		return 0
	}

	fixed = cmp.Or(p.port, controllerRuntimePort)
	p.notes.Guess("port %d, since no flag was found for it; it listens where it chooses, maybe on every interface",
		fixed)
	return fixed
}

// servingOptions returns those that have the Service's target port as their value, or else the one with the best name.
func (p *plan) servingOptions() []*option {
	candidates := p.where(func(o *option) bool {
		return !o.IsBool && !o.words.isAside() && !o.words.has("service svc")
	})

	byValue := lists.Filter(candidates, func(o *option) bool {
		port, _ := o.listening()
		return port != 0 && port == p.port
	})
	if len(byValue) > 0 {
		return byValue
	}

	byName := lists.Filter(candidates, func(o *option) bool {
		port, _ := o.listening()
		isOpen := o.value == "" || o.value == "0"
		// A bare --port that has another number than the Service's is another server's.
		isFree := port != 0 && (p.port == 0 || o.words.has(webhookWords))

		return (isOpen || isFree) && o.words.has(addressWords+"port") && o.words.hasOnly(serverWords+listenerWords) &&
			!p.isHost(o) && !o.mayBeRemote()
	})
	if len(byName) == 0 {
		return nil
	}
	return []*option{slices.MaxFunc(byName, func(a, b *option) int { return a.servingRank() - b.servingRank() })}
}

func (o *option) servingRank() int {
	switch {
	case o.words.has(webhookWords):
		return 3
	case o.words.has("secure https tls ssl"):
		return 2
	case !o.words.has("http"):
		return 1
	}
	return 0
}

// mayBeRemote reports whether an option with no value may as well name a server to call, as --server-address does.
func (o *option) mayBeRemote() bool {
	return o.value == "" && o.words.has("server") && !o.words.has(webhookWords+"listen bind port")
}

// isHost reports whether an option gives the interface alone, and leaves the port to another.
func (p *plan) isHost(o *option) bool {
	if !o.words.endsIn(addressWords+"host ip") || !isLocal(o.value) {
		return false
	}
	if o.value != "" {
		return true
	}

	if !o.words.hasOnly(serverWords+listenerWords+asideWords) || !o.words.has(webhookWords+asideWords+"bind listen") {
		return false
	}
	return o.words.endsIn("host ip") || slices.ContainsFunc(p.options, o.sharesServerWithPort)
}

// sharesServerWithPort reports whether other is the port of the same server, as --metrics-port is to --metrics-addr.
func (o *option) sharesServerWithPort(other *option) bool {
	server := func(n name) name {
		return slices.DeleteFunc(slices.Clone(n), among(listenerWords+"server secure"))
	}
	return other.words.endsIn("port") && slices.Equal(server(o.words), server(other.words))
}

func (p *plan) isOtherListener(o *option) bool {
	port, hasHost := o.listening()

	switch {
	case port > 0 && hasHost:
		return o.words.has(listenerWords+asideWords) || slices.Contains(p.ports, port)
	case port > 0:
		return o.words.isAside() || port != p.port && slices.Contains(p.ports, port)
	}

	// A default that is not a constant is likely a port, but a profiler is off until it is asked for.
	return o.value == "" && !o.isGiven && o.words.isAside() && !o.words.has(debugWords) &&
		o.words.endsIn(addressWords+"port") && o.words.hasOnly(serverWords+listenerWords+asideWords)
}
