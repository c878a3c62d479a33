package gitdir

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// DiffConfig is what git's settings say of diffs and blame. It names no program, so textconv is left out.
type DiffConfig struct {
	// AttributesFile is the user's own attributes.
	AttributesFile string
	// IgnoreRevsFiles are the values of blame.ignoreRevsFile since the last empty one, which sets ClearsIgnoreRevs.
	IgnoreRevsFiles  []string
	ClearsIgnoreRevs bool
	Drivers          map[string]Driver
}

// Driver is a diff.NAME section.
type Driver struct {
	// Funcname matches the first line of a function.
	Funcname string
	Binary   bool
}

func (all settings) diffConfig() DiffConfig {
	usual := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", "attributes")
	c := DiffConfig{AttributesFile: expandHome(cmp.Or(all.last("core.attributesfile"), filepath.ToSlash(usual))), Drivers: map[string]Driver{}}
	for _, s := range all {
		name, variable := s.under("diff")
		driver := c.Drivers[name]
		switch {
		case s.Key == "blame.ignorerevsfile" && s.Value == "":
			c.IgnoreRevsFiles, c.ClearsIgnoreRevs = nil, true
		case s.Key == "blame.ignorerevsfile":
			c.IgnoreRevsFiles = append(c.IgnoreRevsFiles, expandHome(strings.TrimPrefix(s.Value, ":(optional)")))
		case variable == "xfuncname":
			driver.Funcname = s.Value
			c.Drivers[name] = driver
		case variable == "binary":
			driver.Binary = !slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(s.Value))
			c.Drivers[name] = driver
		}
	}
	return c
}
