// Package admit says whether a cluster's API server accepts a manifest. It reports only what it is sure of, so a
// manifest without a problem may still be refused.
package admit

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/engine/worker"
	"github.com/argocd-roster/roster/internal/kube"
)

// Method is how Argo CD writes an object.
type Method uint8

// The methods.
const (
	ClientSideApply Method = iota
	ServerSideApply
	Replace
)

// NewRequest reads the sync options of a resource and of its Application. The caller adds the cluster's facts.
func NewRequest(old, updated *kube.Resource, ofApplication []string) Request {
	own := updated.SyncOptions
	return Request{Old: old, New: updated, Method: MethodOf(own, ofApplication), MayBePatch: old == nil && AllowsPatches(own, ofApplication)}
}

// AllowsPatches reports the sync options with which people apply a manifest that is not a whole object.
func AllowsPatches(own, ofApplication []string) bool {
	return MethodOf(own, ofApplication) == ServerSideApply || argocd.SyncOption("Validate", own, ofApplication) == "false"
}

// MethodOf reads the sync options of a resource, and those of its Application.
func MethodOf(own, ofApplication []string) Method {
	switch {
	case slices.Contains(own, argocd.ReplaceTrue) || slices.Contains(ofApplication, argocd.ReplaceTrue):
		return Replace
	case argocd.SyncOption("ServerSideApply", own, ofApplication) == "true":
		return ServerSideApply
	}
	return ClientSideApply
}

// Request is one write to one cluster. Equal requests have the same answer.
type Request struct {
	Old, New *kube.Resource // Old is nil for a new object
	Method   Method
	// MayBePatch is set where the manifest may only apply a few fields to an object that is already there.
	MayBePatch bool

	Release   Release
	CRD       *kube.Resource // of a custom resource, or nil if the tree has none on that cluster
	IsMutated bool           // a webhook may fill in its fields
}

// Server answers requests. It is safe for concurrent use.
type Server struct {
	Workers *worker.Pool

	answers parallel.Results[Request, []kube.Problem]
	copies  parallel.Memo[kube.ContentID, *kube.Resource]
	crds    parallel.Results[*kube.Resource, []kube.Problem]
}

// Check returns the reasons for which a request is refused. An error means that Roster could not work.
func (s *Server) Check(ctx context.Context, request Request) ([]kube.Problem, error) {
	request.Old, request.New, request.CRD = s.firstCopy(request.Old), s.firstCopy(request.New), s.firstCopy(request.CRD)
	return s.answers.Get(request, func() ([]kube.Problem, error) {
		if problems := checkServed(request); len(problems) > 0 {
			return problems, nil
		}
		ofContent, err := s.checkContent(ctx, request)
		return slices.Concat(ofContent, checkSize(request), checkUpdate(request)), err
	})
}

// firstCopy makes equal resources one, so that equal requests are answered once. It takes nil.
func (s *Server) firstCopy(r *kube.Resource) *kube.Resource {
	return s.copies.Get(r.ContentID(), func() *kube.Resource { return r })
}

// pluginMarks show a manifest with values that argocd-vault-plugin or SOPS fills in. A sidecar can take over a source
// that does not name it.
var pluginMarks = []string{`\u003cpath:`, `"avp.kubernetes.io/`, `"ENC[AES256_GCM,`, `"RU5DW0FFUzI1Nl9HQ00s`, "(unknown-"}

func (s *Server) checkContent(ctx context.Context, request Request) ([]kube.Problem, error) {
	r := request.New
	if slices.ContainsFunc(pluginMarks, func(mark string) bool { return bytes.Contains(r.JSON, []byte(mark)) }) {
		return nil, nil
	}
	example := newBuiltIn(r)
	problems := checkBuiltIn(request, example)
	switch {
	case len(problems) > 0 && r.GroupKind == kube.CustomResourceDefinition:
		return problems[:1], nil
	case len(problems) > 0:
		return problems, nil
	case r.GroupKind == kube.CustomResourceDefinition:
		return s.checkCRD(ctx, r)
	case request.CRD != nil:
		return s.checkCustom(ctx, request)
	case r.Group == argocd.Group && r.Kind == argocd.KindApplication:
		return checkApplication(r), nil
	}
	return nil, nil
}

// The API server's own limits.
const (
	annotationBytes = 256 << 10
	requestBytes    = 3 << 20
)

// checkSize leaves out Argo CD's tracking annotation, so it passes an object that is a few bytes too large.
func checkSize(request Request) []kube.Problem {
	r := request.New
	isTooLarge := request.Method == ClientSideApply && len(r.JSON) > annotationBytes
	switch {
	case len(r.JSON) > requestBytes:
		detail := fmt.Sprintf("it has %d bytes, and a request may have %d", len(r.JSON), requestBytes)
		return []kube.Problem{{Rule: finding.InvalidResource, Detail: detail, Hint: "split it, or keep the data elsewhere"}}
	case isTooLarge:
		return []kube.Problem{{
			Rule:   finding.InvalidResource,
			Detail: fmt.Sprintf("client-side apply copies it into metadata.annotations, which may hold only %d bytes", annotationBytes),
			Hint:   "add the sync option ServerSideApply=true to the resource or to its Application",
		}}
	}
	return nil
}
