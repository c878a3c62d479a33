package main

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// namedTag captures the name in oven-1.0, oven-v1.0, oven@1.0, @kiln/oven@1.0 and oven==1.0.
	namedTag     = regexp.MustCompile(`^(?:@[^/]+/)?([^/]+?)(?:@|==|-)v?\d+\.\d+`)
	plainTag     = regexp.MustCompile(`^v?\d+\.\d+`)
	finalVersion = regexp.MustCompile(`(^|[-@=v])\d+\.\d+\.\d+$`)
)

// packages checks every merge that changes one package. A package is a folder that has held a manifest
// and has the name of some tags. One with the repository's name and no tags of its own has the plain ones.
func (o *oracle) packages() ([]figure, error) {
	f := figure{name: "Package's release right"}
	nameOfTag, nameOfDir, err := o.findPackages()
	if err != nil || len(nameOfDir) < 2 {
		return []figure{f}, err
	}
	changes, err := o.onePackageChanges(nameOfDir)
	if err != nil {
		return nil, err
	}
	first, err := o.firstOfPackages(nameOfTag, changes)
	if err != nil {
		return nil, err
	}
	for _, row := range o.h.Rows {
		m := &o.h.Merges[row]
		if hash := m.Hash.String(); !m.IsDirect() && changes[hash] != "" {
			right := m.FirstRelease == first[hash]
			f.note(right, !right, m.Ref()+" "+m.FirstRelease+" for "+first[hash])
		}
	}
	return []figure{f}, nil
}

// firstOfPackages returns, for each of the changes, the earliest final tag of its package to contain it, or else the earliest pre-release.
func (o *oracle) firstOfPackages(nameOfTag, changes map[string]string) (map[string]string, error) {
	tags, err := o.git("tag", "--sort=creatordate")
	if err != nil {
		return nil, err
	}
	var finals, others []string
	for tag := range strings.FieldsSeq(tags) {
		switch {
		case nameOfTag[tag] == "":
		case finalVersion.MatchString(tag):
			finals = append(finals, tag)
		default:
			others = append(others, tag)
		}
	}
	first, earlier := map[string]string{}, map[string][]string{}
	for _, tag := range slices.Concat(finals, others) {
		name := nameOfTag[tag]
		gained, err := o.git(slices.Concat([]string{"rev-list", "refs/tags/" + tag, "--not"}, earlier[name])...)
		if err != nil {
			return nil, err
		}
		for hash := range strings.FieldsSeq(gained) {
			if changes[hash] == name && first[hash] == "" {
				first[hash] = tag
			}
		}
		earlier[name] = append(earlier[name], "refs/tags/"+tag)
	}
	return first, nil
}

// findPackages returns the package of each tag, and of each folder.
func (o *oracle) findPackages() (nameOfTag, nameOfDir map[string]string, err error) {
	tags, err := o.git("tag")
	if err != nil {
		return nil, nil, err
	}
	nameOfTag, nameOfDir = map[string]string{}, map[string]string{}
	isName := map[string]bool{}
	for tag := range strings.FieldsSeq(tags) {
		if found := namedTag.FindStringSubmatch(tag); found != nil && !plainTag.MatchString(tag) {
			nameOfTag[tag], isName[found[1]] = found[1], true
		}
	}
	// Git fails where there is no remote, and then no folder has the plain tags.
	remote, _ := o.git("remote", "get-url", "origin")
	project := strings.TrimSuffix(path.Base(strings.TrimSpace(remote)), ".git")
	for tag := range strings.FieldsSeq(tags) {
		if plainTag.MatchString(tag) && !isName[project] {
			nameOfTag[tag] = project
		}
	}
	manifests, err := o.git("log", "--first-parent", "--format=", "--name-only", "--no-renames", "--diff-filter=A", "HEAD", "--",
		"*/package.json", "*/Cargo.toml", "*/pyproject.toml")
	for file := range strings.Lines(manifests) {
		dir := path.Dir(file)
		if name := path.Base(dir); strings.Count(dir, "/") < 2 && (isName[name] || name == project) {
			nameOfDir[dir] = name
		}
	}
	return nameOfTag, nameOfDir, err
}

// onePackageChanges returns the package of each first parent whose files all lie in one.
func (o *oracle) onePackageChanges(nameOfDir map[string]string) (map[string]string, error) {
	log, err := o.git("log", "--first-parent", "--format=%x00%H", "--name-only", "--no-renames", "HEAD")
	changes := map[string]string{}
	for entry := range strings.SplitSeq(log, "\x00") {
		hash, files, _ := strings.Cut(entry, "\n")
		var names []string
		for file := range strings.Lines(strings.TrimSpace(files)) {
			dir := path.Dir(file)
			for dir != "." && nameOfDir[dir] == "" {
				dir = path.Dir(dir)
			}
			names = append(names, nameOfDir[dir])
		}
		names = slices.Compact(names)
		if len(names) == 1 {
			changes[hash] = names[0]
		}
	}
	return changes, err
}
