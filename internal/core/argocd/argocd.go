// Package argocd is the one place for what Argo CD defines: annotation keys, finalizers, sync options,
// how it spells names and addresses, and what each release changed.
package argocd

import (
	"path"
	"slices"
	"strings"
)

// The API group and the kinds of Argo CD's own objects.
const (
	Group      = "argoproj.io"
	APIVersion = Group + "/v1alpha1"

	KindApplication    = "Application"
	KindApplicationSet = "ApplicationSet"
	KindAppProject     = "AppProject"
)

// KeyPrefix starts every label and annotation key that belongs to Argo CD.
const KeyPrefix = "argocd.argoproj.io/"

// Annotations that Argo CD reads or writes.
const (
	SyncOptionsAnnotation      = KeyPrefix + "sync-options"
	SkipReconcileAnnotation    = KeyPrefix + "skip-reconcile"
	TrackingIDAnnotation       = KeyPrefix + "tracking-id"
	InstallationIDAnnotation   = KeyPrefix + "installation-id"
	RefreshAnnotation          = KeyPrefix + "refresh"
	SyncWaveAnnotation         = KeyPrefix + "sync-wave"
	HookDeletePolicyAnnotation = KeyPrefix + "hook-delete-policy"
	GeneratePathsAnnotation    = KeyPrefix + "manifest-generate-paths"
	DeletionApprovedAnnotation = KeyPrefix + "deletion-approved"
	HookAnnotation             = KeyPrefix + "hook"

	// Argo CD sets ManagedByAnnotation to ManagedByValue on a cluster Secret that it has written.
	ManagedByAnnotation = "managed-by"
	ManagedByValue      = "argocd.argoproj.io"
)

// Labels that Argo CD reads or writes.
const (
	InstanceLabel          = KeyPrefix + "instance"
	DefaultTrackingLabel   = "app.kubernetes.io/instance"
	AutoLabelClusterInfo   = KeyPrefix + "auto-label-cluster-info"
	KubernetesVersionLabel = KeyPrefix + "kubernetes-version"
)

// InClusterName is Argo CD's name for the cluster that it runs in.
const InClusterName = "in-cluster"

// ResourcesFinalizer makes Argo CD delete an Application's resources along with the Application.
const ResourcesFinalizer = "resources-finalizer.argocd.argoproj.io"

// HasResourcesFinalizer also recognises the /foreground and /background forms of the finalizer.
func HasResourcesFinalizer(finalizers []string) bool {
	return slices.ContainsFunc(finalizers, func(name string) bool {
		return name == ResourcesFinalizer || strings.HasPrefix(name, ResourcesFinalizer+"/")
	})
}

// GoTemplateOptions are the valid entries of goTemplateOptions. Go's template engine panics on any other.
var GoTemplateOptions = []string{"missingkey=error", "missingkey=zero", "missingkey=default", "missingkey=invalid"}

// KustomizationNames are the names of a file that makes its folder a Kustomize source.
var KustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// IsKustomization reports such a file.
func IsKustomization(file string) bool { return slices.Contains(KustomizationNames, path.Base(file)) }
