package plane

import (
	"context"
	"fmt"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// waitTimeout bounds every wait for the server to catch up. Most take under a second.
const waitTimeout = time.Minute

// polling starts fast, since a cache is often only a millisecond behind.
var polling = wait.Backoff{Duration: time.Millisecond, Factor: 2, Cap: 50 * time.Millisecond, Steps: math.MaxInt}

// Await polls until done reports true or fails. what completes "the API server did not give".
// The time limit never interrupts a call of done.
func Await(ctx context.Context, what string, done func() (bool, error)) error {
	limited, cancel := context.WithTimeout(ctx, waitTimeout)
	defer cancel()

	var doneErr error
	err := polling.DelayFunc().Until(limited, true, true, func(context.Context) (ok bool, _ error) {
		ok, doneErr = done()
		return ok, doneErr
	})

	switch {
	case err == nil || doneErr != nil:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return fmt.Errorf("the API server did not give %s within %s", what, waitTimeout)
	}
}
