package admit

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/internal/lists"
)

// What fmt.Errorf("invalid: %v", list) leaves of a field.ErrorList, or of its aggregate:
//
//	invalid: [spec.heat: Required value spec.fuel: Forbidden: is banned]
var (
	printedErrorList = regexp.MustCompile(`(?s)^(.*?)\[(` + fieldError + `.*)\]$`)
	// What follows a colon is the detail of an error, which may quote another.
	nextInPrintedList = regexp.MustCompile(`([^:,]),? (` + fieldError + `)`)
)

// WithCauses returns a validator's error as a denial that has the same message, and a cause for
// each error that it joins. A message alone does not tell where one error ends and the next starts.
//
// An error that holds a status stays as it is, since controller-runtime answers with that status alone.
func WithCauses(err error) error {
	var status apierrors.APIStatus
	if err == nil || errors.As(err, &status) {
		return err
	}

	causes := causesOf(err)
	if len(causes) == 1 && causes[0].Field == "" {
		return err // its message is read as any webhook's
	}

	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: err.Error(),
		Details: &metav1.StatusDetails{Causes: causes},
	}}
}

func causesOf(err error) []metav1.StatusCause {
	if invalid, ok := err.(*field.Error); ok { //nolint:errorlint // each wrapper is taken off below
		reason := metav1.CauseType(invalid.Type)
		return []metav1.StatusCause{{Type: reason, Field: invalid.Field, Message: invalid.ErrorBody()}}
	}
	if parts := partsOf(err); len(parts) > 0 {
		return slices.Concat(lists.Map(parts, causesOf)...)
	}

	// The words that a wrapper adds belong to each error within it.
	if inner := errors.Unwrap(err); inner != nil {
		before, after, quotes := strings.Cut(err.Error(), inner.Error())
		if causes := causesOf(inner); quotes && len(causes) > 1 {
			return surround(before, causes, after)
		}
	}

	if parts := printedErrorList.FindStringSubmatch(err.Error()); parts != nil {
		const mark = "\x00"
		texts := strings.Split(nextInPrintedList.ReplaceAllString(parts[2], "${1}"+mark+"${2}"), mark)
		causes := lists.Map(texts, func(text string) metav1.StatusCause { return metav1.StatusCause{Message: text} })

		return surround(parts[1], causes, "")
	}
	return []metav1.StatusCause{{Message: err.Error()}}
}

// partsOf returns the errors that err joins, if it does.
func partsOf(err error) []error {
	switch joined := err.(type) { //nolint:errorlint // a wrapper has words of its own
	case interface{ Errors() []error }: // Kubernetes' aggregate, and Uber's multierr
		return joined.Errors()

	case interface{ WrappedErrors() []error }: // HashiCorp's multierror
		return joined.WrappedErrors()

	case interface{ Unwrap() []error }:
		// fmt.Errorf("%w: %w", ErrTooHot, cause) has this method too, and is one error.
		if parts := joined.Unwrap(); len(parts) > 0 && errors.Join(parts...).Error() == err.Error() {
			return parts
		}
	}
	return nil
}

// surround puts words around each cause's message. A field that starts the message is taken out first.
func surround(before string, causes []metav1.StatusCause, after string) []metav1.StatusCause {
	return lists.Map(causes, func(cause metav1.StatusCause) metav1.StatusCause {
		located := withField(fromStatus(cause))
		return metav1.StatusCause{Type: cause.Type, Field: located.Field, Message: before + located.Message + after}
	})
}
