package admit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/unhook/unhook/internal/lists"
)

// spelledOrders takes and gives invocations as words of three letters: policy, binding and parameter.
func spelledOrders(words string) []string {
	invocations := lists.Map(strings.Fields(words), func(word string) Invocation {
		return Invocation{Policy: word[:1], Binding: word[1:2], Param: word[2:]}
	})

	return lists.Map(ordersOf(invocations), func(order []Invocation) string {
		return strings.Join(lists.Map(order, func(i Invocation) string { return i.Policy + i.Binding + i.Param }), " ")
	})
}

func TestAPolicyKeepsItsBindingsTogetherAndABindingItsParameters(t *testing.T) {
	NewWithT(t).Expect(spelledOrders("bz1 ax2 ay1 ax1")).To(ConsistOf(
		"ax1 ax2 ay1 bz1", "ax2 ax1 ay1 bz1", "ay1 ax1 ax2 bz1", "ay1 ax2 ax1 bz1",
		"bz1 ax1 ax2 ay1", "bz1 ax2 ax1 ay1", "bz1 ay1 ax1 ax2", "bz1 ay1 ax2 ax1",
	))
}

func TestTheOrdersAreBoundedAndDistinct(t *testing.T) {
	for policies, want := range map[int]int{2: 2, 3: 6, 4: 24, 5: 24, 26: 24} {
		t.Run(fmt.Sprint(policies), func(t *testing.T) {
			g := NewWithT(t)

			var words []string
			for i := range policies {
				words = append(words, fmt.Sprintf("%cx1", 'a'+i))
			}
			byName := strings.Join(words, " ")
			slices.Reverse(words)
			reversed := strings.Join(words, " ")

			orders := spelledOrders(reversed)

			g.Expect(orders).To(And(HaveLen(want), Equal(lists.Distinct(orders)), ContainElement(reversed)))
			g.Expect(orders[0]).To(Equal(byName))
			g.Expect(spelledOrders(byName)).To(Equal(orders))
		})
	}
}
