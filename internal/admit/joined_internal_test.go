package admit

import (
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"go.uber.org/multierr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/spec"
)

func TestWithCauses(t *testing.T) {
	wet, green := errors.New("is wet; dry it"), errors.New("spec.wood: is green")
	plain := []string{"|is wet; dry it", "spec.wood|is green"}

	list := field.ErrorList{field.Required(field.NewPath("heat"), ""), field.Forbidden(field.NewPath("fuel"), "no")}
	quoting := field.ErrorList{field.Forbidden(field.NewPath("fuel"), list[0].Error())}
	listed := []string{"heat|Required value", "fuel|Forbidden: no"}
	wrapped := []string{"heat|bad: Required value", "fuel|bad: Forbidden: no"}

	for _, test := range []struct {
		name string
		err  error
		want []string
	}{
		{"errors.Join", errors.Join(wet, green), plain},
		{"multierr", multierr.Combine(wet, green), plain},
		{"an aggregate", utilerrors.NewAggregate([]error{wet, green}), plain},
		{"a list's aggregate", list.ToAggregate(), listed},
		{"a list as a status", apierrors.NewInvalid(schema.GroupKind{}, "north", list), listed},
		{"joins within joins", errors.Join(multierr.Combine(wet, green), list.ToAggregate()), append(plain, listed...)},
		{"a wrapped join", fmt.Errorf("bad: %w", list.ToAggregate()), wrapped},
		{"a printed list", fmt.Errorf("bad: %v", list), wrapped},
		{"a printed list of one", fmt.Errorf("bad: %v", list[:1]), wrapped[:1]},
		{"a list that quotes an error", fmt.Errorf("%v", quoting), []string{"fuel|Forbidden: " + list[0].Error()}},
		{"a printed aggregate", errors.New("bad: " + list.ToAggregate().Error()), wrapped},
		{"one error of two lines", errors.New("is wet\ndry it"), []string{"|is wet\ndry it"}},
		{"one that wraps two", fmt.Errorf("%w: %w", wet, green), []string{"|is wet; dry it: spec.wood: is green"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			g, denial := NewWithT(t), WithCauses(test.err)

			causes := webhookCauses(denial.Error(), nil)
			if status, ok := errors.AsType[*apierrors.StatusError](denial); ok {
				causes = webhookCauses(denial.Error(), status.ErrStatus.Details.Causes)
			}
			found := lists.Map(causes, func(c spec.Cause) string { return c.Field + "|" + c.Message })

			g.Expect(denial.Error()).To(Equal(test.err.Error()))
			g.Expect(found).To(Equal(test.want))
		})
	}
}
