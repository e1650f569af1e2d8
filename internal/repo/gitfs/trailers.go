package gitfs

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// Trailer is one "Key: value" line of a commit message.
type Trailer struct{ Commit, Value string }

// Trailers returns the lines with a key, in any case, from the commits that HEAD has and the ref lacks.
//
// git reads trailers only from a message's last paragraph. A squash joins several messages, and may indent them or
// add bullets, so every line counts here.
func (c Checkout) Trailers(ctx context.Context, ref, key string) ([]Trailer, error) {
	base, err := c.Commit(ctx, ref)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return nil, fmt.Errorf("%s is not a commit", ref)
	}
	log, err := c.git(ctx, "log", "-z", "--reverse", "--no-show-signature", "--format=%H%n%B", base+"..HEAD", "--")
	if err != nil {
		return nil, err
	}
	line := regexp.MustCompile(`(?im)^[ \t]*(?:[*-] )?` + regexp.QuoteMeta(key) + `:(.*)$`)
	var trailers []Trailer
	for _, entry := range split(log, "\x00") {
		commit, message, _ := strings.Cut(entry, "\n")
		for _, match := range line.FindAllStringSubmatch(message, -1) {
			trailers = append(trailers, Trailer{Commit: commit, Value: strings.TrimSpace(match[1])})
		}
	}
	return trailers, nil
}
