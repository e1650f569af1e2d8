package hub

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/repo"
)

// Unknown is something that Roster cannot work out offline.
type Unknown struct {
	Subject Subject
	Name    string // of the subject, such as a field's path or a generator's kind
	Reason  Reason
	Detail  string // of the reason, such as a URL

	Remedy string // how to make it checkable, where the reason alone does not say

	Hub            string // in a plan for several hubs
	ApplicationSet string
	Application    string
	Files          []string // of the change, that bear on it
	Clusters       []string // the IDs of those that it concerns, if it does not concern all
	Namespace      string   // of the object with leftovers, if the live hub would show them
	Position       diag.Position
	Rendered       bool // its ApplicationSet comes out of a render. --strict does not fail on it.
	Touched        bool // the change that a diff looks at edits it
	Allowed        bool // --allow-unknown acknowledges it
	InBase         bool // only the base of a diff has it

	// Placeholder takes the place of an unknown value in a template, as (unknown-server-of-prod-east) does. It
	// passes through YAML and JSON unchanged.
	Placeholder string
	// MayBeAbsent is set for a label or an annotation of which even the key is unknown: the store may add it, or not.
	MayBeAbsent bool
	// IsSampled is set for a generator whose Applications are checked through one with unknown parameters.
	IsSampled bool
	// IsOwnCommit is set for a value that names a pull request's own branch or commit, which a merge does not move.
	IsOwnCommit bool
}

// Subject is the kind of thing that is unknown.
type Subject int

// The things that can be unknown.
const (
	AValue             Subject = iota // of a cluster, or the result of a template function
	AField                            // of an Application
	ADestination                      // whether it is a registered cluster
	AGenerator                        // which rows it gives
	ASelectorMatch                    // whether a cluster generator selects a cluster
	APostSelectorMatch                // whether a post selector keeps a row
	AMerge                            // which rows a merge generator joins
	Deletions                         // which Applications an ApplicationSet deletes
	ChartDeletions                    // which objects leave a chart's releases
	ASource                           // what an Application's source renders to
	AGitInput                         // a file, a submodule or a merge, which Name describes
	EarlierClusters                   // how the hub had them registered before the roster
	AFile                             // what it puts on the hub
	Leftovers                         // what earlier changes left on the hub
	Survival                          // whether an Application's workloads are kept
	Children                          // which Applications a source or an ApplicationSet leads to
	UnclaimedFiles                    // what deploys them
	AnEdit                            // what it does; Name is its path
	EveryChange
	AStandby           // a hub that is not active
	AnUpgrade          // of Argo CD; Name is the release
	AnUnreachedRelease // of a chart that the tree renders too; Name is the file of its Application
)

// Reason says why something is unknown. Its values are promised to scripts.
type Reason string

// The reasons for which something can be unknown.
const (
	StoredValue           Reason = "stored-value" // it is in the secret store
	StoredHash            Reason = "stored-hash"  // ESO computes it from the Secret
	UnstableFunction      Reason = "unstable-function"
	NeedsNetwork          Reason = "needs-network"
	OtherRepository       Reason = "other-repository"
	OtherRevision         Reason = "other-revision"
	NoClusters            Reason = "no-clusters"      // the roster and the tree do not say which clusters the hub has
	NewerRelease          Reason = "newer-release"    // it is new in a release of Argo CD that Roster does not know
	UnknownSettings       Reason = "unknown-settings" // of a generator, which a matrix templates from something unknown
	ApplicationSetFailed  Reason = "applicationset-failed"
	ChartFailed           Reason = "chart-failed"
	NotDownloaded         Reason = "not-downloaded"
	HostNotAllowed        Reason = "host-not-allowed"
	DownloadFailed        Reason = "download-failed"
	UnsupportedSource     Reason = "unsupported-source"
	RenderStopped         Reason = "render-stopped" // at one of Roster's limits
	RenderFailed          Reason = "render-failed"
	NotMerged             Reason = "not-merged" // git could not merge the change into the target branch
	SubmoduleMissing      Reason = "submodule-missing"
	FileUnreadable        Reason = "file-unreadable"
	FileFiltered          Reason = "file-filtered"
	NotCommitted          Reason = "not-committed"
	RosterDeleted         Reason = "roster-deleted"
	BaseFileInvalid       Reason = "base-file-invalid"
	NoRosterInBase        Reason = "no-roster-in-base"
	BaseInvalid           Reason = "base-invalid"
	MayBeThisRepository   Reason = "may-be-this-repository"
	DefaultBranchGuessed  Reason = "default-branch-guessed"
	NotReached            Reason = "not-reached"
	SelectsNoCluster      Reason = "selects-no-cluster"
	ApplicationInvalid    Reason = "application-invalid"
	OtherArgoCD           Reason = "other-argocd" // it is synced to another cluster's own Argo CD
	DeclaredTwice         Reason = "declared-twice"
	MayUsePlugin          Reason = "may-use-plugin"
	FileHasError          Reason = "file-has-error"
	OtherHub              Reason = "other-hub" // Roster's own Application gets another hub or destination
	PolicyUnstated        Reason = "policy-unstated"
	PruningStarts         Reason = "pruning-starts"
	EmptySourceEnds       Reason = "empty-source-ends"
	DeletionsStart        Reason = "deletions-start"
	ReconciliationResumes Reason = "reconciliation-resumes"
	StandbyTakesOver      Reason = "standby-takes-over"
	ReleaseUnstated       Reason = "release-unstated"
	FieldIgnored          Reason = "field-ignored" // so the hub may have another value than git
	SafeguardNotApplied   Reason = "safeguard-not-applied"
	DeletionApproved      Reason = "deletion-approved"
	ExclusionEnds         Reason = "exclusion-ends"
	NotModelled           Reason = "not-modelled"
	StaleSetting          Reason = "stale-setting"
	TooManyVersions       Reason = "too-many-versions"
	HubMayBeBehind        Reason = "hub-may-be-behind"
	StandbyNeedsVersion   Reason = "standby-needs-version"
)

// NewPlaceholder returns an unknown value, such as the server of a cluster.
func NewPlaceholder(reason Reason, what, owner string) *Unknown {
	safe := strings.Map(func(r rune) rune {
		isLetterOrDigit := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
		if isLetterOrDigit || strings.ContainsRune("_./", r) {
			return r
		}
		return '-'
	}, what+"-of-"+owner)
	return &Unknown{Subject: AValue, Name: what, Reason: reason, Placeholder: "(unknown-" + safe + ")"}
}

// Unavailable returns the reason and the detail for something that is not in the clone or the cache.
func Unavailable(u *repo.Unavailable) (Reason, string) {
	switch u.Cause {
	case repo.HostNotAllowed:
		return HostNotAllowed, u.Error()
	case repo.DownloadFailed:
		return DownloadFailed, u.Error()
	case repo.RevisionMissing:
		return OtherRevision, u.What
	}
	return NotDownloaded, u.Error()
}

// DecidesMembership reports whether it is unknown which Applications exist, and not only what a field holds.
func (u *Unknown) DecidesMembership() bool {
	decidesRows := slices.Contains([]Subject{AGenerator, ASelectorMatch, APostSelectorMatch, AMerge}, u.Subject)
	return decidesRows || u.Subject == AField && u.Name == "metadata.name"
}

// Value returns the unknown as a value.
func (u *Unknown) Value() Value { return Value{Text: u.Placeholder, Unknown: u} }

// Value is a string that may be unknown. Text then holds a placeholder, and serves only to be shown.
type Value struct {
	Text    string
	Unknown *Unknown
}

// Known returns a value that is known.
func Known(text string) Value { return Value{Text: text} }

// IsKnown reports whether Text is the real value.
func (v Value) IsKnown() bool { return v.Unknown == nil }

// MayBeAbsent reports whether it is unknown that there is such a value at all.
func (v Value) MayBeAbsent() bool { return v.Unknown != nil && v.Unknown.MayBeAbsent }

// Values are labels or annotations. They implement the Labels interface of Kubernetes.
type Values map[string]Value

// KnownValues returns values that are all known.
func KnownValues(texts map[string]string) Values { return lists.MapValues(texts, Known) }

// Texts returns the values with placeholders for those that are unknown.
func (v Values) Texts() map[string]string {
	return lists.MapValues(v, func(value Value) string { return value.Text })
}

// Has reports whether the key is present.
func (v Values) Has(key string) bool {
	_, present := v[key]
	return present
}

// Get returns a value's text.
func (v Values) Get(key string) string { return v[key].Text }

// Lookup returns a value's text, and whether the key is present.
func (v Values) Lookup(key string) (string, bool) {
	value, present := v[key]
	return value.Text, present
}

// Placeholders are the unknown values that went into a template, and so may show in its output.
type Placeholders []*Unknown

// Value reads a string that came out of the template. Only these placeholders count, so a user's own text
// that looks like one stays known.
func (p Placeholders) Value(text string) Value {
	if len(p) > 0 && strings.Contains(text, "(unknown-") {
		for _, u := range p {
			if strings.Contains(text, u.Placeholder) {
				return Value{Text: text, Unknown: u}
			}
		}
	}
	return Known(text)
}
