package gitdir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"mergelog/model/text"
)

// Config is the little of git's config that mergelog needs.
type Config struct {
	// Remote is the URL of upstream, or else origin, or else the first remote.
	Remote  string
	Remotes []string
	// Partial is true for a clone made with --filter.
	Partial  bool
	Reftable bool
	// Unread is why the config could not be parsed, if it could not.
	Unread error
}

var (
	sha256Format   = regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*"?sha256`)
	reftableFormat = regexp.MustCompile(`(?im)^\s*refstorage\s*=\s*"?reftable`)
)

// maxIncludes is git's own limit on nested includes.
const maxIncludes = 10

// Config reads the repository's config. It fails for a repository that cannot be read at all.
func (l Layout) Config() (Config, error) {
	file := filepath.Join(l.Common, "config")
	// The formats must be known even where the rest does not parse.
	data, _ := os.ReadFile(file)
	if sha256Format.Match(data) {
		return Config{}, fmt.Errorf("%s uses SHA-256 object names, which go-git cannot read; use a SHA-1 clone", l.Common)
	}
	raw := config.New()
	c := Config{Reftable: reftableFormat.Match(data), Unread: decode(file, raw, 0)}

	remotes := raw.Section("remote")
	for _, remote := range remotes.Subsections {
		c.Remotes = append(c.Remotes, remote.Name)
		c.Partial = c.Partial || remote.HasOption("promisor")
	}
	for _, name := range slices.Concat([]string{"upstream", "origin"}, c.Remotes) {
		if urls := remotes.Subsection(name).OptionAll("url"); len(urls) > 0 {
			c.Remote = rewrite(urls[0], raw.Section("url").Subsections)
			break
		}
	}
	promised, _ := filepath.Glob(filepath.Join(l.objects(), "pack", "*.promisor"))
	c.Partial = c.Partial || len(promised) > 0 || raw.Section("extensions").HasOption("partialclone")
	return c, nil
}

func decode(file string, into *config.Config, depth int) error {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		data, err = text.Decode(data)
	}
	if err == nil {
		err = config.NewDecoder(bytes.NewReader(data)).Decode(into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	includes := into.Section("include").OptionAll("path")
	into.RemoveSection("include")
	for _, path := range includes {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			home, _ := os.UserHomeDir()
			path = filepath.Join(home, rest)
		}
		if depth < maxIncludes {
			err = errors.Join(err, decode(under(filepath.Dir(file), path), into, depth+1))
		}
	}
	return err
}

// rewrite applies the longest matching url.BASE.insteadOf.
func rewrite(url string, bases config.Subsections) string {
	rewritten, longest := url, 0
	for _, base := range bases {
		for _, prefix := range base.OptionAll("insteadOf") {
			if rest, ok := strings.CutPrefix(url, prefix); ok && len(prefix) > longest {
				rewritten, longest = base.Name+rest, len(prefix)
			}
		}
	}
	return rewritten
}
