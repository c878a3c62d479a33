package gitsrc

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"mergelog/gitsrc/internal/cache"
	"mergelog/gitsrc/internal/pack"
	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/label"
	"mergelog/model/text"
)

const (
	rulesFile = ".mergelog.yaml"
	// maxSettingsFile is GitHub's limit for CODEOWNERS, in bytes.
	maxSettingsFile = 3 << 20
)

// rootFile reads a file at the repository's root from the work tree, so that an
// edit takes effect at once, or else from HEAD, as a bare or sparse clone must.
// The name is for messages, and is empty where there is no such file.
func (r *resolver) rootFile(file string) (name string, data []byte, err error) {
	if r.workTree != "" {
		path := filepath.Join(r.workTree, file)
		if data, err := readSmallFile(path); !errors.Is(err, fs.ErrNotExist) {
			return path, data, err
		}
	}
	// Whatever keeps HEAD's tree from being read is reported when paths are.
	if head, err := r.objects.commit(r.refs["HEAD"]); err == nil {
		if entry, _ := r.objects.differ().Find(head.Tree, file); entry.IsFile() {
			data, err := r.objects.content(entry.Hash, plumbing.BlobObject)
			if len(data) > maxSettingsFile {
				err = fmt.Errorf("HEAD:%s is over 3 MB; shorten it", file)
			}
			return "HEAD:" + file, bytes.Clone(data), err
		}
	}
	return "", nil, nil
}

func (r *resolver) repoRules() (config.Rules, error) {
	name, data, err := r.rootFile(rulesFile)
	if isAbsent(err) {
		r.notices = append(r.notices, "skipped "+rulesFile+": this clone lacks it; fetch it with `git show HEAD:"+rulesFile+"`")
	} else if err != nil {
		return config.Rules{}, err
	}
	return config.ParseRules(name, data)
}

// mailmap joins .mailmap and git's mailmap.blob and mailmap.file, of which the later wins. As to git, one that is not there is empty.
func (r *resolver) mailmap() (content string, notices []string) {
	add := func(data []byte, err error) {
		if err == nil {
			data, err = text.Decode(data)
		}
		if content += string(data) + "\n"; err != nil && !isAbsent(err) && !errors.Is(err, fs.ErrNotExist) {
			notices = append(notices, "authors' names may be out of date: "+err.Error())
		}
	}
	_, data, err := r.rootFile(".mailmap")
	add(data, err)
	if r.MailmapBlob != "" {
		add(r.namedBlob(r.MailmapBlob))
	}
	if file := r.MailmapFile; file != "" {
		if rest, atHome := strings.CutPrefix(file, "~/"); atHome {
			file = filepath.Join(os.Getenv("HOME"), rest)
		} else if !filepath.IsAbs(file) {
			file = filepath.Join(cmp.Or(r.workTree, r.identity), file)
		}
		add(readSmallFile(file))
	}
	return content, notices
}

// namedBlob reads REV:PATH, or the blob of a hash or a ref. The error is fs.ErrNotExist where that names none.
func (r *resolver) namedBlob(spec string) ([]byte, error) {
	name, path, inTree := strings.Cut(spec, ":")
	h, err := r.name(name)
	if inTree {
		h, err = r.fileAt(name, path)
	}
	if err != nil {
		return nil, fs.ErrNotExist
	}
	data, err := r.objects.content(h, plumbing.BlobObject)
	if len(data) > maxSettingsFile {
		return nil, fmt.Errorf("%s is over 3 MB; shorten it", spec)
	}
	return data, err
}

func (r *resolver) fileAt(revision, path string) (model.Hash, error) {
	h, err := r.revision(revision)
	if err != nil {
		return h, err
	}
	commit, err := r.objects.commit(h)
	if err != nil {
		return h, err
	}
	entry, err := r.objects.differ().Find(commit.Tree, path)
	if err == nil && !entry.IsFile() {
		err = fs.ErrNotExist
	}
	return entry.Hash, err
}

func readSmallFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSettingsFile {
		return nil, fmt.Errorf("%s is not an ordinary file of under 3 MB; replace or remove it", path)
	}
	return os.ReadFile(path)
}

func readOwnership(o objects, found []cache.File) (files []label.File, notices []string, err error) {
	var absent []string
	for _, file := range found {
		path := file.Path
		switch data, err := o.content(file.Hash, plumbing.BlobObject); {
		case errors.Is(err, plumbing.ErrObjectNotFound):
			absent = append(absent, path)
		case errors.Is(err, pack.ErrTooLarge) || len(data) > maxSettingsFile:
			notices = append(notices, "skipped "+path+": it is over 3 MB")
		case err != nil:
			return nil, nil, err
		default:
			files = append(files, label.File{Path: path, Data: bytes.Clone(data)})
		}
	}
	if absent != nil {
		notices = append(notices, fmt.Sprintf("labels leave out %s that this partial clone lacks, such as %s; `git grep -c . HEAD -- '*OWNERS'` fetches them",
			text.Count(len(absent), "ownership file"), absent[0]))
	}
	return files, notices, nil
}
