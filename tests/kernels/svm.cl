// An SVM pointer may be passed from the middle of its allocation, all of which is the object.
// needs: svm

// run: middle 1 i32[8]:svm+2 i32=6
// leaves 0: 8 2 3 4 5 6 7 8
kernel void middle(global int *p, int n)
{
    p[4 - n] = p[n - 1];
    p[n] = 1; // bounds: write | 8 x int (32 bytes)
    p[3 - n] = 1; // bounds: write
}

// Here and not with the other arrays, because rusticl, which has no SVM, dies of such a member.
typedef struct {
    int length;
    int data[];
} flexible;

// run: trailing 1 i32[4]:svm i32=3
// leaves 0: 1 2 3 0
kernel void trailing(global flexible *p, int n)
{
    p->data[n - 1] = 0;
    p->data[n] = 0; // bounds: write
}
