package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// chartReference is oci://registry/charts/web:1.2.3@sha256:..., in which the tag and the digest are optional.
type chartReference struct {
	repository  address
	tag, digest string
}

func parseChartReference(full address) chartReference {
	tagged, digest, _ := strings.Cut(full.Path, "@")
	name, tag, _ := strings.Cut(tagged, ":")
	repository := *full.URL
	repository.Path = name
	tag = strings.ReplaceAll(tag, "_", "+")
	return chartReference{repository: address{&repository, repository.String()}, tag: tag, digest: digest}
}

// pullChart stores a chart by its digest, if there is one, or else by its version.
func (a access) pullChart(ctx context.Context, chart chartReference, wanted string) (_ record, manifest string, _ error) {
	version, digest := cmp.Or(wanted, chart.tag), chart.digest
	if chart.tag != "" && chart.tag != version {
		return record{}, "", errors.New("the tag in the chart's name is not its version")
	}
	r, err := a.ociRepository(chart.repository)
	if err != nil {
		return record{}, "", err
	}
	reference := cmp.Or(digest, version)
	switch {
	case digest != "":
		err = r.checkDigest(ctx, version, digest)
	case !isChartTag(version) && !isDigest(version):
		reference, err = a.resolveTag(ctx, r, func(tags []string) string { return helmTagMatch(tags, version) })
	}
	if err != nil {
		return record{}, "", err
	}
	isChart := func(layer ocispec.Descriptor) bool {
		return layer.MediaType == chartLayer || layer.MediaType == legacyChartLayer
	}
	return r.pull(ctx, reference, isChart, r.cache.bounds.chart)
}

// checkDigest applies Helm's rule for a digest with a version: the tag need not exist, but must not name another chart.
func (r *ociRepository) checkDigest(ctx context.Context, version, digest string) error {
	if !isDigest(digest) {
		return errors.New("what follows the @ is not a sha256 digest")
	}
	if !isChartTag(version) {
		return nil
	}
	tagged, err := r.manifest(ctx, version)
	switch {
	case errors.Is(err, errNotInRegistry):
		return nil
	case err == nil && tagged.digest != digest:
		return fmt.Errorf("the tag %s has another digest, %s", version, tagged.digest)
	}
	return err
}
