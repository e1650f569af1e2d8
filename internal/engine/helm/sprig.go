package helm

import (
	_ "unsafe" // for go:linkname

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/engine/templating"
)

// Helm 3's engine takes no functions from its caller. It copies them from this table of sprig's for
// each render, which makes the table the one place to bound them. Helm 4 has CustomTemplateFuncs.
//
//go:linkname sprigFunctions github.com/Masterminds/sprig/v3.genericMap
var sprigFunctions map[string]any

func init() { templating.Bound(sprigFunctions, limit.ReleaseBytes, ErrTooLong) }
