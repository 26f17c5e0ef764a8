package envtest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/unhook/unhook/envtest/internal/plane"
	"github.com/unhook/unhook/internal/admit"
	"github.com/unhook/unhook/internal/builtin"
	"github.com/unhook/unhook/internal/jsonval"
	"github.com/unhook/unhook/spec"
)

// neededAccounts returns the ServiceAccounts that a request's new Pods name, and that its case does not give.
// The server refuses such a Pod before any webhook or policy sees it, so they are supplied as namespaces are.
func neededAccounts(request spec.Request) (accounts []admit.Object) {
	created := slices.Clone(request.Given)
	if !request.Legacy {
		created = append(created, objectUnderTest(request))
	}

	for _, object := range created {
		name := builtin.AccountOf(object)
		if name == "" || name == builtin.DefaultAccount {
			continue
		}

		account := plane.Account(namespaceOf(object), name)
		isGiven := slices.ContainsFunc(request.Given, func(given json.RawMessage) bool { return isAt(given, account) })
		if !isGiven && isValid(account) {
			accounts = append(accounts, account)
		}
	}
	return accounts
}

// defaultAccountUnderTest returns the address of a default ServiceAccount that the request itself is about.
func defaultAccountUnderTest(request spec.Request) (admit.Object, bool) {
	object := objectUnderTest(request)
	if !mentionsKind(object, "ServiceAccount") {
		return admit.Object{}, false
	}

	account := plane.Account(namespaceOf(object), builtin.DefaultAccount)
	return account, isAt(object, account) && isValid(account)
}

// arrangeAccounts supplies the ServiceAccounts that a request needs, and takes away one that it will create.
func (s *stage) arrangeAccounts(ctx context.Context) error {
	for _, account := range neededAccounts(s.request) {
		if err := s.supply(ctx, account); err != nil {
			return err
		}
	}

	account, isUnderTest := defaultAccountUnderTest(s.request)
	if !isUnderTest {
		return nil
	}
	if err := s.EnsureNamespace(ctx, account.Namespace); err != nil {
		return err
	}
	if _, err := s.put(ctx, account); err != nil { // this notes what was there
		return err
	}
	return s.plane.Delete(ctx, account)
}

// supply stores an object unless the target's manifests have.
func (s *stage) supply(ctx context.Context, object admit.Object) error {
	if err := s.EnsureNamespace(ctx, object.Namespace); err != nil {
		return err
	}

	exists, err := s.plane.Exists(ctx, object)
	if exists || err != nil {
		return err
	}
	return s.Give(ctx, object)
}

// missingAccount returns the error for a Pod that a mutator has given a ServiceAccount which does not exist.
func missingAccount(response admit.Response) error {
	if response.Code != http.StatusForbidden || response.PassedTheCRD() {
		return nil
	}

	message := response.Status().Message
	if !strings.Contains(message, "error looking up service account") {
		return nil
	}
	return admit.CaseError(fmt.Errorf("%s; add that ServiceAccount to the case's `given`", message))
}

// keepAccount returns a call that replaces a Pod with what the ServiceAccount plugin added to the old one.
func (s *stage) keepAccount(ctx context.Context, call admit.Call) (admit.Call, error) {
	replaces := call.Operation == spec.Update && cmp.Or(call.Method, spec.MethodReplace) == spec.MethodReplace
	if !replaces || builtin.AccountOf(s.request.OldObject) == "" {
		return call, nil
	}

	stored, err := plane.Get[json.RawMessage](ctx, s.plane, call.Object)
	if err != nil {
		return call, err
	}
	call.Object.JSON = builtin.KeepAccount(call.Object.JSON, s.request.OldObject, *stored)
	return call, nil
}

// objectUnderTest returns the first version of the object that a request is about.
func objectUnderTest(request spec.Request) json.RawMessage {
	if request.OldObject != nil {
		return request.OldObject
	}
	return request.Object
}

func namespaceOf(object json.RawMessage) string {
	return cmp.Or(jsonval.HeadOf(object).Namespace, metav1.NamespaceDefault)
}

func isAt(object json.RawMessage, address admit.Object) bool {
	head := jsonval.HeadOf(object)
	return head.APIVersion == address.Resource.GroupVersion().String() && head.Kind == address.Resource.Kind &&
		head.Name == address.Name && namespaceOf(object) == address.Namespace
}

func isValid(address admit.Object) bool {
	return len(validation.IsDNS1123Label(address.Namespace))+len(validation.IsDNS1123Subdomain(address.Name)) == 0
}
