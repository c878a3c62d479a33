package gitsrc

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"mergelog/gitsrc/internal/pack"
	"mergelog/gitsrc/internal/tree"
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

// repoRules reads the repository's config from the work tree, so that an edit
// takes effect at once, or else from HEAD, as a bare or sparse clone must.
func (r *resolver) repoRules() (config.Rules, error) {
	if r.workTree != "" {
		path := filepath.Join(r.workTree, rulesFile)
		switch info, err := os.Stat(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return config.Rules{}, err
		case !info.Mode().IsRegular() || info.Size() > maxSettingsFile:
			return config.Rules{}, fmt.Errorf("%s is not an ordinary file of under 3 MB; replace or remove it", path)
		default:
			data, err := os.ReadFile(path)
			if err != nil {
				return config.Rules{}, err
			}
			return config.ParseRules(path, data)
		}
	}
	// Whatever keeps HEAD's tree from being read is reported when paths are.
	var root object.Tree
	if head, err := r.objects.commit(r.refs["HEAD"]); err == nil && r.objects.decode(head.Tree, &root) == nil {
		for _, entry := range root.Entries {
			if entry.Name != rulesFile || !entry.Mode.IsRegular() {
				continue
			}
			data, err := r.objects.content(model.Hash(entry.Hash), plumbing.BlobObject)
			if err == nil {
				return config.ParseRules("HEAD:"+rulesFile, data)
			}
			r.notices = append(r.notices, "skipped "+rulesFile+": this clone lacks it; fetch it with `git show HEAD:"+rulesFile+"`")
		}
	}
	return config.Rules{}, nil
}

// ownershipFiles reads the OWNERS and CODEOWNERS files in a tree.
func ownershipFiles(o objects, root model.Hash) (files []label.File, notices []string, err error) {
	var blobs []model.Hash
	var paths []string
	err = o.differ().Diff(model.Hash{}, root, func(path []byte, _, e tree.Entry) {
		if n := len(path) - len("owners"); n >= 0 && bytes.EqualFold(path[n:], []byte("owners")) && e.IsFile() && label.IsOwnershipFile(string(path)) {
			blobs, paths = append(blobs, e.Hash), append(paths, string(path))
		}
	})
	// Absent and outsize trees have their notice from the changed paths.
	if err != nil && !errors.Is(err, plumbing.ErrObjectNotFound) && !errors.Is(err, tree.ErrLimit) {
		return nil, nil, err
	}
	var absent []string
	for i, path := range paths {
		switch data, err := o.content(blobs[i], plumbing.BlobObject); {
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
