package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
)

// isUsable reports a file that Argo CD could use, whether or not anything is seen to name it.
func (c *coverage) isUsable(file string) bool {
	switch {
	case c.isChartFile(file):
		return true
	case filetype.IsDocumentation(file) || filetype.IsToolSettings(file):
		return false
	case argocd.IsKustomization(file) || c.isManifest(file):
		return true
	case filetype.IsDotfile(file):
		return false
	}
	mayLinkToFolder := path.Ext(file) == "" || filetype.IsData(file)
	isLink := mayLinkToFolder && slices.ContainsFunc(c.repositories, func(files *repository) bool { return isSymlink(files.fsys, file) })
	isOverride := strings.HasPrefix(path.Base(file), ".argocd-source")
	return isLink || isOverride || filetype.IsJsonnet(file) || c.looksLikeValues(file)
}

// isChartFile goes by the file's name within the chart, which may itself be in a hidden folder.
func (c *coverage) isChartFile(file string) bool {
	return slices.ContainsFunc(c.repositories, func(files *repository) bool {
		chart := files.chartAround(file)
		name := strings.TrimPrefix(file, chart+"/")
		switch {
		case chart == "":
			return false
		case strings.HasPrefix(name, "templates/") || strings.HasPrefix(name, "files/"):
			return true
		}
		// A chart at the top of a repository shares its folder with everything else.
		return !isDocsOrTooling(name) && (chart != "." || filetype.IsData(file))
	})
}

// isManifest also takes whatever else declares Applications, such as Terraform or a chart's values.
func (c *coverage) isManifest(file string) bool {
	return c.mentionsApplications(file) || slices.ContainsFunc(c.repositories, func(files *repository) bool { return files.isManifest(file) })
}

func (c *coverage) mentionsApplications(file string) bool {
	return slices.ContainsFunc(c.repositories, func(files *repository) bool { return files.mentionsApplications(file) })
}

func (c *coverage) looksLikeValues(file string) bool {
	isBesideValues := func(s *survey) bool { return s.isBesideValues(file) }
	return filetype.IsYAML(file) && c.isData(file) && (strings.Contains(file, "values") || slices.ContainsFunc(c.surveys, isBesideValues))
}

// isData leaves out the data that belongs to the documentation, or to another tool.
func (c *coverage) isData(file string) bool {
	return filetype.IsData(file) && !isDocsOrTooling(file) && !isInDocs(file)
}

func isInDocs(file string) bool {
	return strings.HasPrefix(file, "docs/") || strings.HasPrefix(file, "doc/")
}

// leftOut says which part of the tree could use a file, and does not. It is nil if none could.
func (c *coverage) leftOut(changed File) *explanation {
	file := changed.Path
	if name := c.pinnedReaderOf(file); name != "" {
		return &explanation{TrackedElsewhere, name}
	}
	// An Application that its folder's source leaves out is often the one that is applied by hand.
	if changed.Change != Create && c.mentionsApplications(file) {
		return nil
	}
	if filetype.IsData(file) {
		for _, s := range c.surveys {
			if p := s.pickerOf(file); p.isExact && s.knowsEveryRow(p.ApplicationSet) {
				return &explanation{PickedByNoRow, p.Name}
			} else if p.isValues {
				return nil
			}
		}
	}
	for _, s := range slices.Backward(c.surveys) {
		folder := s.folderLeavingOut(file)
		switch {
		case folder == "":
		case c.isManifest(file):
			return &explanation{ManifestLeftOut, folder}
		case !c.looksLikeValues(file) || s.files.chartAround(file) == folder && isTestOf(folder, file):
			return &explanation{LeftOutOfFolder, folder}
		}
	}
	return nil
}

func (c *coverage) pinnedReaderOf(file string) string {
	for _, s := range slices.Backward(c.surveys) {
		if name := s.pinnedReaderOf(file); name != "" && !filetype.IsTerraform(file) {
			return name
		}
	}
	return ""
}

// uncertainPickerOf returns an ApplicationSet that would read a data file if the hub had one more cluster, or "".
func (c *coverage) uncertainPickerOf(file string) string {
	if !c.isData(file) {
		return ""
	}
	for _, s := range c.surveys {
		if p := s.pickerOf(file); p.ApplicationSet != nil && (p.isValues || c.isUsable(file)) {
			return p.Name
		}
	}
	return ""
}
