package argocd

import (
	"fmt"

	"github.com/argocd-roster/roster/generator/fleet"
)

// Feature is a behaviour that Argo CD has from some release on.
type Feature struct{ major, minor, patch int }

// What each release of Argo CD changed.
var (
	TemplatePatch         = Feature{2, 10, 0}
	YAMLTemplateFunctions = Feature{2, 10, 0} // slugify, toYaml, fromYaml and fromYamlArray

	FlatList         = Feature{2, 14, 0}
	ProjectParameter = Feature{2, 14, 0} // the cluster generator gives the parameter project
	ProxySettings    = Feature{2, 14, 0} // proxyUrl and disableCompression in a cluster's config

	NestedSelectors    = Feature{3, 0, 0} // they apply without applyNestedSelectors
	AnnotationTracking = Feature{3, 0, 0} // is the default, in place of the label
	GitFileExclude     = Feature{3, 1, 0}

	SkipFileMarker    = Feature{3, 1, 0}  // +argocd:skip-file-rendering
	AutomatedEnabled  = Feature{3, 1, 0}  // syncPolicy.automated.enabled
	Confirmation      = Feature{2, 14, 0} // Prune=confirm and Delete=confirm
	PreDeleteHooks    = Feature{3, 3, 0}
	ValueFilePatterns = Feature{3, 4, 0} // globs in helm.valueFiles

	Helm4                  = Feature{3, 5, 0} // the repo server runs Helm 4
	Helm43                 = Feature{3, 6, 6} // and that is Helm 4.3
	DisableExtensionFilter = Feature{3, 6, 0} // in a directory source

	TagPrefix             = Feature{3, 5, 0}
	ProvideClusterInfo    = Feature{3, 5, 0} // for a credential plugin
	ArchivedRepositories  = Feature{3, 5, 0} // the scmProvider generator can filter them
	SyncSourceRepository  = Feature{3, 5, 0} // a hydrator can write to another repository
	OCIGenerator          = Feature{3, 6, 0}
	TplFunction           = Feature{3, 6, 0}
	HidesStateAnnotations = Feature{3, 6, 7} // the cluster generator leaves out StateAnnotations

	ApplicationWidePruneOptions = Feature{3, 4, 0} // Prune and Delete in an Application's syncOptions
	SkipReconcile               = Feature{3, 4, 0} // on a cluster Secret
	LocalClusterLast            = Feature{3, 4, 0} // in the cluster generator's output
	PostSelectorSeesLabels      = Feature{3, 4, 0} // and annotations and values, under goTemplate
	KeepsFalseInSyncPolicy      = Feature{3, 4, 0} // prune, selfHeal and allowEmpty are pointers
	OmitsEmptyJsonnet           = Feature{3, 4, 0}
	MatrixValuesAreOwn          = Feature{3, 4, 0} // the second child's values see that child's parameters
	MatrixValuesTryFirst        = Feature{3, 4, 4} // they try the first child's parameters before their own
)

// unknownRelease is the first minor release that Roster does not know.
var unknownRelease = Feature{3, 7, 0}

// OldestAssumed is the oldest release that a hub is taken to run, where nothing says which it runs.
var OldestAssumed = fleet.Version{Major: 3}

// NewestKnown is the newest release that Roster knows, as argocdVersion takes it.
const NewestKnown = "3.6.7"

// IsNewerThanKnown reports whether a release may have fields, generators and functions that Roster does not know.
func IsNewerThanKnown(v fleet.Version) bool { return unknownRelease.In(v) }

// StateAnnotations are those in which Argo CD and kubectl keep their own state on a cluster Secret.
var StateAnnotations = []string{
	RefreshAnnotation, RefreshAnnotation + "-timestamp", KeyPrefix + "hydrate", KeyPrefix + "hydrate-timestamp",
	TrackingIDAnnotation, InstallationIDAnnotation, "kubectl.kubernetes.io/last-applied-configuration",
}

// In reports whether a release has the feature.
func (f Feature) In(v fleet.Version) bool {
	if v.Major == f.major && v.Minor == f.minor {
		return v.Patch >= f.patch
	}
	return v.AtLeast(f.major, f.minor)
}

// Since is the first minor release with the feature, such as "2.14".
func (f Feature) Since() string { return fmt.Sprintf("%d.%d", f.major, f.minor) }
