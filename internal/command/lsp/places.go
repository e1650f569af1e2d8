package lsp

import "github.com/argocd-roster/roster/internal/core/lazy"

// The places of a roster, and of a hand-written ApplicationSet, as patterns for a trail.
const (
	namedSelector     = `selectors \S+ `
	selectField       = `((applicationSets|access|charts) \* select|labelRules \S+ required) `
	rosterSelector    = `^(` + namedSelector + `|` + selectField + `)`
	clusterOrSelector = `(^(clusters \*|defaults) |` + rosterSelector + `)`
	clusterGenerator  = `^(applicationSets \* )?spec (generators \* (matrix|merge) )*generators \* clusters `
)

var (
	inRosterSelector       = lazy.Regexp(rosterSelector)
	inSelect               = lazy.Regexp(`^` + selectField)
	inClusterGenerator     = lazy.Regexp(clusterGenerator)
	inClusterEntry         = lazy.Regexp(`^clusters \* `)
	inRosterApplicationSet = lazy.Regexp(`^applicationSets \* `)
	inExpression           = lazy.Regexp(`(` + rosterSelector + `|` + clusterGenerator + `selector )matchExpressions \* `)
	takesPlaceholders      = lazy.Regexp(`^(clusters|defaults|access|charts) `)

	atSelect     = lazy.Regexp(`^` + selectField + `$`)
	atPurpose    = lazy.Regexp(`(` + clusterOrSelector + `purpose|^singleActive) (\* )?$`)
	atExclude    = lazy.Regexp(rosterSelector + `exclude (\* )?$`)
	atLabel      = lazy.Regexp(clusterOrSelector + `labels \S+ $`)
	atMatchLabel = lazy.Regexp(clusterGenerator + `selector matchLabels \S+ $`)
)
