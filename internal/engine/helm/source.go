package helm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
)

// Source is the chart of an Argo CD source, with its dependencies.
type Source struct {
	// Digest identifies every file that a render can read, and UsedDigest those that are not Unused.
	Digest, UsedDigest [sha256.Size]byte
	Uses               map[string]Use // by the path in the repository

	// Gap is set if the chart renders without a dependency that Roster does not have.
	Gap *engine.Gap

	chart    *Chart
	passedOn []string // the keys of the values that the missing dependencies get
	mentions func() *mentions

	// Versions returns the chart and its dependencies. It is empty for a chart that cannot be loaded.
	Versions func() []engine.ChartVersion
}

// LoadSource reads the chart in a folder, whose path holds no symlink. If a dependency is not vendored, it does
// what `helm dependency build` does. The error is an *engine.Failure, an *engine.Unsupported or a *repo.Unavailable.
// After an error the source cannot be rendered, but its digest covers what could be read.
func LoadSource(ctx context.Context, fsys fs.FS, folder string, remote engine.Remote) (*Source, error) {
	chart, err := readSourceFolder(fsys, folder)
	if err == nil {
		err = chart.buildDependencies(ctx, fsys, remote)
	}
	chart.Path = path.Join(folder, "Chart.yaml")
	if _, sizeErr := unpackedSize(chart.files, limit.ChartBytes, 0); sizeErr != nil {
		err = loadFailure(folder, sizeErr)
	}

	uses, used := chart.uses()
	loaded := &Source{UsedDigest: chart.digestOf(used), Uses: uses, chart: chart}
	loaded.mentions, loaded.Versions = sync.OnceValue(loaded.findMentions), sync.OnceValue(chart.versions)
	if err == nil && len(chart.missing) > 0 {
		err = loaded.addPlaceholderCharts()
	}
	// Only its own templates can read a chart's other files, such as the values of each environment.
	if !slices.ContainsFunc(chart.files, isTemplate) {
		chart.files = slices.DeleteFunc(chart.files, func(file *loader.BufferedFile) bool {
			return !isPartOfChart(file.Name) && !strings.HasPrefix(file.Name, "charts/")
		})
	}
	chart.measure()
	loaded.Digest = chart.digest
	return loaded, err
}

func readSourceFolder(fsys fs.FS, folder string) (*Chart, error) {
	chart := &Chart{Path: folder, origins: map[string]string{}}
	err := chart.readFolder(fsys)
	for _, file := range chart.files {
		chart.origins[file.Name] = path.Join(folder, file.Name)
		if int64(len(file.Data)) > loader.MaxDecompressedFileSize {
			chart.oversized = chart.origins[file.Name]
		}
	}
	if err != nil {
		return chart, loadFailure(folder, err)
	}
	return chart, nil
}

func (c *Chart) versions() []engine.ChartVersion {
	metadata, err := c.metadata()
	if err != nil {
		return nil
	}
	all := []engine.ChartVersion{{Name: metadata.Name, Version: metadata.Version}}
	for _, d := range metadata.Dependencies {
		all = append(all, engine.ChartVersion{Name: cmp.Or(d.Alias, d.Name), Version: d.Version})
	}
	return all
}

// Defaults returns the chart's own values, and their file in the repository.
func (s *Source) Defaults() (Override, string) {
	data, _ := s.chart.file("values.yaml")
	return Override{Flag: ValuesFile, Data: data}, s.chart.origins["values.yaml"]
}

func isTemplate(file *loader.BufferedFile) bool { return strings.HasPrefix(file.Name, "templates/") }

// CheckFileSizes returns an *engine.Failure if a release of Helm refuses to load one of the chart's files.
func (s *Source) CheckFileSizes(version Version) error { return s.chart.checkFileSizes(version) }

func (c *Chart) checkFileSizes(version Version) error {
	if c.oversized == "" || version == Version43 {
		return nil
	}
	const message = "%s is larger than %s, so Helm refuses the chart; add the file to .helmignore"
	return &engine.Failure{Message: fmt.Sprintf(message, c.oversized, limit.Size(int(loader.MaxDecompressedFileSize))), File: c.oversized}
}

func loadFailure(what string, err error) *engine.Failure {
	return &engine.Failure{
		Message: fmt.Sprintf("cannot load the chart %s: %v", what, err),
		TooLong: errors.Is(err, ErrTooLarge) || errors.Is(err, source.ErrTooLarge) || errors.Is(err, source.ErrSprawling),
	}
}

// Unpack returns the files of a packed chart, with Chart.yaml at the root. The error is an *engine.Failure.
func Unpack(name string, archive []byte) (fs.FS, error) {
	files, err := unpack(archive)
	if err != nil {
		return nil, loadFailure(name, err)
	}
	fsys := fstest.MapFS{}
	for _, file := range files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return fsys, nil
}
