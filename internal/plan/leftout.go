package plan

import (
	"slices"

	"github.com/argocd-roster/roster/internal/core/filetype"
)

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
