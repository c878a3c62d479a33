package main

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dependencies checks ten dependencies, evenly spaced among the fifty that changed most often.
func (o *oracle) dependencies() ([]figure, error) {
	const sampled, among = 10, 50
	h, err := o.newHunter()
	if err != nil {
		return nil, err
	}
	changed, err := o.bumps()
	if err != nil {
		return nil, err
	}
	names := slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return cmp.Or(len(changed[b])-len(changed[a]), cmp.Compare(a, b)) })
	names = names[:min(among, len(names))]
	exact, merges := figure{name: "dep: names exact"}, figure{name: "dep: merges agreed"}
	for n := range min(sampled, len(names)) {
		name := names[n*len(names)/min(sampled, len(names))]
		if err := h.compare("dep:"+name, changed[name], &exact, &merges); err != nil {
			return nil, err
		}
	}
	return []figure{exact, merges}, nil
}

var copied = regexp.MustCompile(`(?i)(^|/)(_?vendor|godeps|third_party|node_modules|testdata|fixtures|__tests__|testsuite)/`)

// bumps returns, for each dependency, the first-parent commits that changed its versions in some manifest.
func (o *oracle) bumps() (map[string][]string, error) {
	log, err := o.git("log", "--first-parent", "-m", "-M", "--raw", "--no-abbrev", "--format=%H", "HEAD", "--",
		":(glob)**/go.mod", ":(glob)**/package.json", ":(glob)**/Cargo.toml", ":(glob)**/Cargo.lock")
	if err != nil {
		return nil, err
	}
	type edit struct{ commit, file, before, after string }
	var edits []edit
	var commit string
	var wanted []string
	for line := range strings.Lines(log) {
		head, files, isFile := strings.Cut(strings.TrimSpace(line), "\t")
		fields := strings.Fields(head)
		switch file := files[strings.LastIndexByte(files, '\t')+1:]; {
		case !isFile && head != "":
			commit = head
		case isFile && !copied.MatchString(file):
			edits = append(edits, edit{commit, path.Base(file), fields[2], fields[3]})
			wanted = append(wanted, fields[2], fields[3])
			if path.Base(file) == "Cargo.toml" {
				wanted = append(wanted, commit+"^:Cargo.toml", commit+":Cargo.toml")
			}
		}
	}
	contents, err := o.blobs(wanted)
	changed := map[string][]string{}
	for _, e := range edits {
		before := versionsIn(e.file, contents[e.before], contents[e.commit+"^:Cargo.toml"])
		after := versionsIn(e.file, contents[e.after], contents[e.commit+":Cargo.toml"])
		for _, pair := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
			if before[pair] != after[pair] && !slices.Contains(changed[pair.name], e.commit) {
				changed[pair.name] = append(changed[pair.name], e.commit)
			}
		}
	}
	return changed, err
}

// blobs leaves out those that are missing.
func (o *oracle) blobs(names []string) (map[string]string, error) {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	cmd := o.command("cat-file", "--batch=%(objectsize)")
	cmd.Stdin = strings.NewReader(strings.Join(names, "\n") + "\n")
	out, err := cmd.Output()
	if err != nil {
		return nil, err
	}
	contents, rest := map[string]string{}, string(out)
	for _, name := range names {
		var header string
		header, rest, _ = strings.Cut(rest, "\n")
		if size, err := strconv.Atoi(header); err == nil {
			contents[name], rest = rest[:size], rest[size+1:]
		}
	}
	return contents, nil
}

type versioned struct{ name, version string }

// versionsIn reads a manifest with patterns, as its tools usually lay it out. A crate may take versions from the root's.
func versionsIn(file, content, root string) map[versioned]bool {
	versions := map[versioned]bool{}
	switch file {
	case "go.mod":
		replaced := map[string]string{}
		for _, m := range goReplace.FindAllStringSubmatch(content, -1) {
			replaced[m[1]] = strings.TrimPrefix(m[2], m[1]+" ")
		}
		for _, m := range goRequire.FindAllStringSubmatch(goExclude.ReplaceAllString(content, ""), -1) {
			versions[versioned{m[1], cmp.Or(replaced[m[1]], m[2])}] = true
		}
	case "package.json":
		for _, section := range nodeSection.FindAllStringSubmatch(content, -1) {
			for _, m := range nodeEntry.FindAllStringSubmatch(section[1], -1) {
				versions[versioned{m[1], m[2]}] = true
			}
		}
	case "Cargo.lock":
		for _, m := range lockedCrate.FindAllStringSubmatch(content, -1) {
			versions[versioned{m[1], m[2] + m[3]}] = true
		}
	default:
		inherited := map[string]string{}
		for _, crate := range cratesIn(root) {
			if crate.version != inherits {
				inherited[crate.name] = crate.version
			}
		}
		for _, crate := range cratesIn(content) {
			if crate.version == inherits {
				crate.version = inherited[crate.name]
			}
			versions[crate] = crate.version != ""
		}
	}
	return versions
}

var (
	goRequire   = regexp.MustCompile(`(?m)^(?:require)?\s+(\S+) (v\S+)\s*(?://.*)?$`)
	goExclude   = regexp.MustCompile(`(?s)exclude \(.*?\)`)
	goReplace   = regexp.MustCompile(`(?m)^(?:replace)?\s+(\S+)(?: v\S+)? => (\S+ v\S+)`)
	nodeSection = regexp.MustCompile(`(?m)^(?:  |\t|    )"(?:d|devD|peerD|optionalD)ependencies": \{([^}]*)\}`)
	nodeEntry   = regexp.MustCompile(`"([^"]+)":\s*"([^"]*)"`)
	lockedCrate = regexp.MustCompile(`(?m)^name = "(.+)"\nversion = "(.+)"\nsource = "[^#\n]+(#\w+)?"`)
	crateTable  = regexp.MustCompile(`^\[.*dependencies(?:\.([\w-]+))?\]`)
	crateLine   = regexp.MustCompile(`^([\w-]+)(\.workspace)?\s*=\s*(?:["']([^"']+)|.*\bversion\s*=\s*["']([^"']+)|.*(workspace)|.*\b(git) =|true)`)
)

const inherits = "workspace"

func cratesIn(content string) (crates []versioned) {
	var table []string
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "[") {
			table = crateTable.FindStringSubmatch(line)
		}
		m := crateLine.FindStringSubmatch(line)
		switch {
		case table == nil || m == nil:
		case table[1] == "":
			crates = append(crates, versioned{m[1], cmp.Or(m[3], m[4], m[6], inherits)})
		case m[1] == "version" || m[1] == "git":
			crates = append(crates, versioned{table[1], m[3]})
		}
	}
	return crates
}
