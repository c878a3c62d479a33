package gitdir

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// Refs holds HEAD and full names. go-git's listing will not do: it stops at a
// symbolic link, and takes an empty or garbled file for no ref, or for a stale one.
type Refs struct {
	Hashes map[string]model.Hash
	// Targets holds the symbolic refs.
	Targets map[string]string
	// Broken holds the file of each ref that cannot be read.
	Broken map[string]string

	withTags bool
}

// RefStorage says how and where a repository keeps its refs.
type RefStorage struct {
	Format string
	// Dir is empty for the git directory itself. A relative one starts there.
	Dir string
}

// InFiles is the usual format, and the only one that Layout.Refs reads.
const InFiles = "files"

var refStorageSetting = text.Pattern(`(?im)^\s*(?:\[extensions\]\s*)?refstorage\s*=\s*(?:"([^"]*)"|([^#;\n]*))`)

// refStorageIn reads FORMAT or FORMAT://DIR from the environment, or else from a config file.
func refStorageIn(config []byte) RefStorage {
	value := InFiles
	for _, found := range refStorageSetting().FindAllStringSubmatch(string(config), -1) {
		value = found[1] + strings.TrimSpace(found[2])
	}
	format, dir, _ := strings.Cut(cmp.Or(os.Getenv("GIT_REFERENCE_BACKEND"), value), "://")
	return RefStorage{format, dir}
}

// Refs reads the refs of a repository that keeps them in files. Tags can be
// many thousands of files, and so may be left out.
func (l Layout) Refs(storage RefStorage, withTags bool) (Refs, error) {
	if storage.Dir == "" {
		return l.refs(withTags)
	}
	dir := under(l.Common, storage.Dir)
	if _, err := os.Stat(dir); err != nil {
		return Refs{}, fmt.Errorf("extensions.refStorage names a directory that cannot be read: %w", err)
	}
	elsewhere := Layout{Git: dir, Common: dir}
	if l.Git != l.Common {
		elsewhere.Git = filepath.Join(dir, "worktrees", filepath.Base(l.Git))
	}
	return elsewhere.refs(withTags)
}

func (l Layout) refs(withTags bool) (Refs, error) {
	r := Refs{map[string]model.Hash{}, map[string]string{}, map[string]string{}, withTags}
	r.readLoose("HEAD", filepath.Join(l.Git, "HEAD"))
	err := r.readDir("refs", filepath.Join(l.Common, "refs"))
	if l.Git != l.Common {
		for _, own := range []string{"refs/bisect", "refs/worktree", "refs/rewritten"} {
			for name := range r.Hashes {
				if strings.HasPrefix(name, own+"/") {
					delete(r.Hashes, name)
				}
			}
			err = cmp.Or(err, r.readDir(own, filepath.Join(l.Git, own)))
		}
	}
	// Packed refs come last, because a `git gc` writes them before it deletes the loose ones.
	file := filepath.Join(l.Common, "packed-refs")
	data, packedErr := readIfThere(file)
	err = cmp.Or(err, packedErr)
	if err != nil {
		return r, err
	}
	if !r.addPacked(data) {
		return r, fmt.Errorf("%s is damaged; run `git fsck`, and fetch or clone again", file)
	}
	// A branch that has a reflog has had commits.
	if branch := r.Targets["HEAD"]; branch != "" && !r.has(branch) && filepath.IsLocal(branch) {
		if log, err := os.Stat(filepath.Join(l.Common, "logs", branch)); err == nil && log.Mode().IsRegular() && log.Size() > 0 {
			r.Broken[branch] = filepath.Join(l.Common, branch)
		}
	}
	return r, nil
}

func (r Refs) has(name string) bool {
	_, hashed := r.Hashes[name]
	return hashed || r.Targets[name] != "" || r.Broken[name] != ""
}

// readDir takes the folders above, to which a symbolic link may lead back.
func (r Refs) readDir(name, dir string, above ...fs.FileInfo) error {
	self, _ := os.Stat(dir)
	if name == "refs/tags" && !r.withTags || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(self, other) }) {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		// Git too passes over lock files, and the dot files that file managers leave.
		if entry.Name()[0] == '.' || strings.HasSuffix(entry.Name(), ".lock") || strings.ContainsAny(entry.Name(), " ~^:?*[\\") {
			continue
		}
		ref, file, kind := name+"/"+entry.Name(), filepath.Join(dir, entry.Name()), entry.Type()
		if kind&fs.ModeSymlink != 0 {
			if info, err := os.Stat(file); err == nil {
				kind = info.Mode().Type()
			}
		}
		if kind.IsDir() {
			err = cmp.Or(err, r.readDir(ref, file, append(above, self)...))
		} else if kind&^fs.ModeSymlink == 0 {
			r.readLoose(ref, file)
		}
	}
	return err
}

func (r Refs) readLoose(name, file string) {
	// core.preferSymlinkRefs writes a symbolic ref as a link.
	if strings.HasSuffix(name, "HEAD") {
		if target, _ := os.Readlink(file); strings.HasPrefix(target, "refs/") {
			r.Targets[name] = target
			return
		}
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	target, symbolic := strings.CutPrefix(string(data), "ref:")
	words := append(strings.Fields(target), "")
	if h, ok := ParseHash(words[0]); ok && !symbolic && h != (model.Hash{}) {
		r.Hashes[name] = h
	} else if symbolic && words[0] != "" {
		r.Targets[name] = words[0]
	} else {
		r.Broken[name] = file
	}
}

// addPacked adds the refs that no loose file overrides. It is false for a damaged list.
func (r Refs) addPacked(list string) bool {
	for line := range strings.Lines(list) {
		digits, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		switch h, ok := ParseHash(digits); {
		case !strings.HasSuffix(line, "\n"):
			return false
		case line[0] == '#' || line[0] == '^':
		case !ok || name == "":
			return false
		case !r.has(name) && (r.withTags || !strings.HasPrefix(name, "refs/tags/")):
			r.Hashes[name] = h
		}
	}
	return true
}

// Shallow returns the commits whose parents a shallow clone leaves out.
func (l Layout) Shallow() (map[model.Hash]bool, error) {
	file := cmp.Or(os.Getenv("GIT_SHALLOW_FILE"), filepath.Join(l.Common, "shallow"))
	list, err := readIfThere(file)
	edge := map[model.Hash]bool{}
	for digits := range strings.FieldsSeq(list) {
		h, ok := ParseHash(digits)
		if !ok {
			return nil, fmt.Errorf("%s is damaged; clone again", file)
		}
		edge[h] = true
	}
	return edge, err
}

// Grafts returns the file that has git give commits other parents, or "".
func (l Layout) Grafts() string {
	file := cmp.Or(os.Getenv("GIT_GRAFT_FILE"), filepath.Join(l.Common, "info", "grafts"))
	list, _ := readIfThere(file)
	if slices.ContainsFunc(strings.Split(list, "\n"), func(line string) bool { return strings.TrimSpace(line) != "" && line[0] != '#' }) {
		return file
	}
	return ""
}

func readIfThere(file string) (string, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(data), err
}

// ParseHash reads a hash in full.
func ParseHash[T string | []byte](digits T) (h model.Hash, ok bool) {
	if len(digits) != 2*len(h) {
		return h, false
	}
	_, err := hex.Decode(h[:], []byte(digits))
	return h, err == nil
}
