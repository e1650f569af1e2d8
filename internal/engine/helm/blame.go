package helm

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/generator/diag"
)

// position maps Helm's name for a template, which starts with the chart's name, to a file.
func (c *Chart) position(template string) diag.Position {
	_, below, _ := strings.Cut(template, "/")
	if origin, known := c.origins[below]; known {
		return diag.Position{File: origin}
	}
	if c.archived || c.origins != nil || !slices.ContainsFunc(c.files, func(f *loader.BufferedFile) bool { return f.Name == below }) {
		return diag.Position{File: c.Path}
	}
	return diag.Position{File: path.Join(c.Path, below)}
}

var templatePlace = regexp.MustCompile(`([^\s():"]+/templates/[^\s():"]+)(?::(\d+))?(?::(\d+))?`)

// Blame finds the template and line that an error from Render names last, which is the innermost.
func (c *Chart) Blame(err error) diag.Position {
	places := templatePlace.FindAllStringSubmatch(err.Error(), -1)
	at := diag.Position{File: c.Path}
	for _, place := range places {
		if in := c.position(place[1]); in.File != c.Path && (place[2] != "" || at.Line == 0) {
			at = in
			at.Line, _ = strconv.Atoi(place[2])
			if at.Line > 0 {
				column, _ := strconv.Atoi(place[3])
				at.Column, at.Width = column+1, 1
			}
		}
	}
	return at
}
