package forge

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestErrorsPastTheLimitTouchEveryNode(t *testing.T) {
	for count, touchesOthers := range map[int]bool{500: false, 501: true} {
		var all gitHubErrors
		one := `{"path":["repository","pullRequests","nodes",0,"body"]}`
		if err := json.Unmarshal([]byte("["+strings.Repeat(one+",", count-1)+one+"]"), &all); err != nil || all.touch(1) != touchesOthers {
			t.Errorf("%d errors: %v, %v", count, all.touch(1), err)
		}
	}
}
