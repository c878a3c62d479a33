package load

import (
	"context"

	"mergelog/gitsrc"
	"mergelog/model"
	"mergelog/model/release"
)

// maxComparedFile is the largest file, in bytes, in which a comparison looks for a change's lines.
const maxComparedFile = 1 << 20

// compare selects the rows of A...B.
func (p *plan) compare(ctx context.Context, h *model.Snapshot) (*model.Snapshot, error) {
	objects := p.repo.NewReader(gitsrc.LargeCache / 4)
	differ := objects.NewDiffer()
	// A file that cannot be read proves nothing, so its change stays on its side.
	contents := func(tree model.Hash, file string) []byte {
		entry, err := differ.Find(tree, file)
		if err != nil || !entry.IsFile() || ctx.Err() != nil {
			return nil
		}
		data, err := objects.Blob(entry.Hash)
		if err != nil || len(data) > maxComparedFile {
			return nil
		}
		return data
	}
	return release.Compare(h, model.Comparison{From: p.span.BaseName, To: p.span.TipName, Base: p.span.Base}, contents), ctx.Err()
}
