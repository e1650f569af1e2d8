// Package eso holds what External Secrets Operator (ESO) defines: the keys that it adds to a Secret, and
// how plain text passes through its templates.
package eso

// Group is the API group of ExternalSecrets and their stores.
const Group = "external-secrets.io"

// KeyPrefix starts the labels and annotations that ESO adds to a Secret.
const KeyPrefix = "reconcile.external-secrets.io/"

// The labels and the annotation that ESO adds.
const (
	ManagedLabel       = KeyPrefix + "managed"
	CreatedByLabel     = KeyPrefix + "created-by" // only under creationPolicy: Owner
	DataHashAnnotation = KeyPrefix + "data-hash"
)
