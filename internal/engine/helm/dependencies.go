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

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/repo"
)

// buildDependencies leaves a chart alone if all its dependencies are vendored, even in the wrong version.
// Otherwise Argo CD runs `helm dependency build`, which replaces every archive in charts/.
func (c *Chart) buildDependencies(ctx context.Context, fsys fs.FS, remote engine.Remote) error {
	metadata, err := c.metadata()
	if err != nil || len(metadata.Dependencies) == 0 {
		return err
	}
	vendored := c.vendored()
	isMissing := func(wanted *chart.Dependency) bool { return vendored[wanted.Name] == "" }
	if !slices.ContainsFunc(metadata.Dependencies, isMissing) {
		return nil
	}
	dependencies, err := c.locked(metadata)
	if err != nil {
		return err
	}
	c.files = slices.DeleteFunc(c.files, func(file *loader.BufferedFile) bool {
		return isSubchartArchive(file.Name) && !slices.ContainsFunc(dependencies, func(d *chart.Dependency) bool {
			return d.Repository == "" && vendored[d.Name] == file.Name
		})
	})

	var unknown, failed error
	for _, dependency := range dependencies {
		var err error
		switch {
		case dependency.Repository == "" && isMissing(dependency):
			err = c.failure("Chart.yaml", "the dependency %s has no repository, and is not in charts/", dependency.Name)
		case dependency.Repository == "":
		case strings.HasPrefix(dependency.Repository, "file://"):
			err = c.addLocal(fsys, dependency)
		case isAlias(dependency):
			err = &engine.Unsupported{
				What: "a chart dependency from the named repository " + dependency.Repository,
				Hint: "write the repository's URL in Chart.yaml, or commit Chart.lock",
			}
		default:
			err = c.addRemote(ctx, remote, dependency)
		}
		if _, isUnavailable := errors.AsType[*repo.Unavailable](err); isUnavailable {
			c.missing = append(c.missing, missingDependency{dependency, err})
			continue
		}
		if _, isFailure := errors.AsType[*engine.Failure](err); isFailure {
			failed = cmp.Or(failed, err)
		}
		unknown = cmp.Or(unknown, err)
	}
	return cmp.Or(failed, unknown)
}

func isAlias(d *chart.Dependency) bool {
	return strings.HasPrefix(d.Repository, "@") || strings.HasPrefix(d.Repository, "alias:")
}

func isSubchartArchive(name string) bool {
	return path.Dir(name) == "charts" && path.Ext(name) == ".tgz"
}

func (c *Chart) failure(file, format string, args ...any) *engine.Failure {
	return &engine.Failure{Message: fmt.Sprintf(format, args...), File: c.origins[file]}
}

func (c *Chart) file(name string) (data []byte, found bool) {
	for _, file := range c.files {
		if file.Name == name {
			return file.Data, true
		}
	}
	return nil, false
}

// metadata reads Chart.yaml, and the requirements.yaml in which older charts list their dependencies.
func (c *Chart) metadata() (*chart.Metadata, error) {
	if _, found := c.file("Chart.yaml"); !found {
		return nil, &engine.Failure{Message: path.Join(c.Path, "Chart.yaml") + " does not exist"}
	}
	metadata := &chart.Metadata{}
	for _, name := range []string{"Chart.yaml", "requirements.yaml"} {
		data, _ := c.file(name)
		if err := yaml.Unmarshal(data, metadata); err != nil {
			return nil, c.failure(name, "cannot load %s: %v", name, err)
		}
	}
	metadata.APIVersion = cmp.Or(metadata.APIVersion, chart.APIVersionV1)
	if err := metadata.Validate(); err != nil {
		return nil, c.failure("Chart.yaml", "cannot load Chart.yaml: %v", err)
	}
	return metadata, nil
}

// vendored maps the name of each chart in charts/ to its archive or its Chart.yaml.
// It skips a broken one, which the render reports.
func (c *Chart) vendored() map[string]string {
	found := map[string]string{}
	for _, file := range c.files {
		var data []byte
		if isSubchartArchive(file.Name) {
			inner, _ := unpack(file.Data)
			data, _ = (&Chart{files: inner}).file("Chart.yaml")
		} else if matches, _ := path.Match("charts/*/Chart.yaml", file.Name); matches {
			data = file.Data
		}
		hidden := strings.HasPrefix(file.Name, "charts/_") || strings.HasPrefix(file.Name, "charts/.")
		var metadata chart.Metadata
		if data != nil && !hidden && yaml.Unmarshal(data, &metadata) == nil {
			found[metadata.Name] = file.Name
		}
	}
	return found
}

// locked returns the dependencies of the lock file, or those of Chart.yaml if there is none.
func (c *Chart) locked(metadata *chart.Metadata) ([]*chart.Dependency, error) {
	for _, name := range []string{"requirements.lock", "Chart.lock"} {
		data, found := c.file(name)
		if !found {
			continue
		}
		var lock chart.Lock
		if err := yaml.Unmarshal(data, &lock); err != nil || slices.Contains(lock.Dependencies, nil) {
			return nil, c.failure(name, "%s is not a valid lock file; run `helm dependency update`", name)
		}
		if !inSync(metadata, lock) {
			return nil, c.failure(name, "%s is out of sync with the chart's dependencies; run `helm dependency update`", name)
		}
		return lock.Dependencies, nil
	}
	return metadata.Dependencies, nil
}

// inSync checks a lock file's digest, which covers the wanted and the locked dependencies.
func inSync(metadata *chart.Metadata, lock chart.Lock) bool {
	var wanted []*chart.Dependency
	for i, dependency := range metadata.Dependencies {
		resolved := *dependency
		if isAlias(dependency) && i < len(lock.Dependencies) {
			resolved.Repository = lock.Dependencies[i].Repository // Helm hashes the URL that the name stands for
		}
		wanted = append(wanted, &resolved)
	}
	matches := func(hashed any) bool {
		return lock.Digest == fmt.Sprintf("sha256:%x", sha256.Sum256(object.Encode(hashed)))
	}
	writtenByHelm2 := metadata.APIVersion == chart.APIVersionV1 && matches(map[string][]*chart.Dependency{"dependencies": wanted})
	return writtenByHelm2 || matches([][]*chart.Dependency{wanted, lock.Dependencies})
}

func (c *Chart) addRemote(ctx context.Context, remote engine.Remote, wanted *chart.Dependency) error {
	if _, err := semver.NewConstraint(wanted.Version); err != nil {
		return c.failure("Chart.yaml", "the dependency %s has the invalid version %q", wanted.Name, wanted.Version)
	}
	downloaded, err := remote.Chart(ctx, wanted.Repository, wanted.Name, wanted.Version)
	if repo.IsVersionMissing(err) {
		return c.failure("Chart.yaml", "%v", err)
	}
	if err != nil {
		return err
	}
	name := fmt.Sprintf("charts/%s-%s.tgz", path.Base(wanted.Name), downloaded.Version)
	if _, added := c.file(name); !added { // one chart may be listed under several aliases
		c.files = append(c.files, &loader.BufferedFile{Name: name, Data: downloaded.Archive})
	}
	return nil
}

// addLocal adds a chart from the same repository. Helm does not build that chart's own dependencies.
func (c *Chart) addLocal(fsys fs.FS, wanted *chart.Dependency) error {
	relative := strings.TrimPrefix(wanted.Repository, "file://")
	folder, err := source.RealPath(fsys, path.Join(c.Path, relative))
	if path.IsAbs(relative) {
		err = source.ErrOutside
	}
	if err != nil {
		failure := loadFailure(wanted.Repository, err)
		failure.File = c.origins["Chart.yaml"]
		return failure
	}
	local, err := readSourceFolder(fsys, folder)
	if err != nil {
		return err
	}
	metadata, err := local.metadata()
	if err != nil {
		return err
	}
	if repo.NewestIn([]string{metadata.Version}, "", wanted.Version) == "" {
		return c.failure("Chart.yaml", "the dependency %s has version %s, which is not %q",
			wanted.Name, metadata.Version, wanted.Version)
	}
	c.oversized = cmp.Or(c.oversized, local.oversized)
	mount := fmt.Sprintf("charts/%s-%s", metadata.Name, metadata.Version)
	if _, added := c.file(mount + "/Chart.yaml"); added {
		return nil
	}
	for _, file := range local.files {
		c.files = append(c.files, &loader.BufferedFile{Name: path.Join(mount, file.Name), Data: file.Data})
		// Helm names a subchart's templates after its alias or its name.
		for _, prefix := range []string{mount, "charts/" + cmp.Or(wanted.Alias, wanted.Name)} {
			c.origins[path.Join(prefix, file.Name)] = local.origins[file.Name]
		}
	}
	return nil
}
