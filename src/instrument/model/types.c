#include "instrument/model/types.h"

#include "instrument/model/arena.h"
#include "instrument/model/scan.h"

#include <assert.h>
#include <string.h>
#include <uthash.h>

struct entry {
    const void *key;
    struct type type;
    long long pointers_end; /* of a struct or a union; -1 until it is asked for */
    UT_hash_handle hh;
};

static struct entry *entries;

const char *clang_text(CXString string)
{
    const char *text = clang_getCString(string);
    text = text ? arena_copy(text, strlen(text)) : "";
    clang_disposeString(string);
    return text;
}

static bool describe_number(struct type *type, enum CXTypeKind kind)
{
    static const struct {
        enum CXTypeKind kind;
        enum category category;
        int bits;
        bool is_signed;
        const char *name;
    } numbers[] = {
        {CXType_Bool, TYPE_INTEGER, 1, false, "bool"},
        {CXType_Char_S, TYPE_INTEGER, 8, true, "char"},
        {CXType_SChar, TYPE_INTEGER, 8, true, "char"},
        {CXType_UChar, TYPE_INTEGER, 8, false, "uchar"},
        {CXType_Short, TYPE_INTEGER, 16, true, "short"},
        {CXType_UShort, TYPE_INTEGER, 16, false, "ushort"},
        {CXType_Int, TYPE_INTEGER, 32, true, "int"},
        {CXType_UInt, TYPE_INTEGER, 32, false, "uint"},
        {CXType_Long, TYPE_INTEGER, 64, true, "long"},
        {CXType_ULong, TYPE_INTEGER, 64, false, "ulong"},
        {CXType_LongLong, TYPE_INTEGER, 128, true, "long long"},
        {CXType_ULongLong, TYPE_INTEGER, 128, false, "unsigned long long"},
        {CXType_Half, TYPE_FLOAT, 16, true, "half"},
        {CXType_Float, TYPE_FLOAT, 32, true, "float"},
        {CXType_Double, TYPE_FLOAT, 64, true, "double"},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (numbers[i].kind != kind)
            continue;
        type->category = numbers[i].category;
        type->bits = numbers[i].bits;
        type->is_signed = numbers[i].is_signed;
        type->name = numbers[i].name;
        return true;
    }
    return false;
}

/* The element as it was written, since a typedef can change an alignment. */
static const struct type *element_of(CXType source, CXType canonical, CXType (*get)(CXType))
{
    return type_from(get(source.kind == canonical.kind ? source : canonical));
}

static void describe(struct type *type, CXType canonical)
{
    enum CXTypeKind kind = canonical.kind;
    if (describe_number(type, kind))
        return;
    if (kind == CXType_Enum) {
        CXType integer = clang_getEnumDeclIntegerType(clang_getTypeDeclaration(canonical));
        describe_number(type, clang_getCanonicalType(integer).kind);
    } else if (kind == CXType_ExtVector) {
        type->element = type_from(clang_getElementType(canonical));
        type->count = clang_getNumElements(canonical);
        if (describe_number(type, clang_getCanonicalType(type->element->source).kind)) {
            type->lanes = (int)type->count;
            type->name = arena_format("%s%d", type->name, type->lanes);
        }
    } else if (kind == CXType_Pointer) {
        type->category = TYPE_POINTER;
        type->element = element_of(type->source, canonical, clang_getPointeeType);
    } else if (kind == CXType_ConstantArray || kind == CXType_IncompleteArray) {
        type->category = TYPE_ARRAY;
        type->count = clang_getArraySize(canonical);
        type->element = element_of(type->source, canonical, clang_getArrayElementType);
    } else if (kind == CXType_Record) {
        bool is_union = clang_getTypeDeclaration(canonical).kind == CXCursor_UnionDecl;
        type->category = is_union ? TYPE_UNION : TYPE_STRUCT;
    } else if (kind >= CXType_OCLImage1dRO && kind <= CXType_OCLImage3dRW) {
        type->category = TYPE_IMAGE;
    } else {
        type->category = kind == CXType_Void         ? TYPE_VOID
                         : kind == CXType_OCLEvent   ? TYPE_EVENT
                         : kind == CXType_OCLSampler ? TYPE_SAMPLER
                                                     : TYPE_OTHER;
    }
}

const struct type *type_from(CXType source)
{
    struct entry *entry;
    HASH_FIND_PTR(entries, &source.data[0], entry);
    if (entry)
        return &entry->type;
    entry = arena_new(sizeof *entry);
    entry->key = source.data[0];
    entry->pointers_end = -1;
    HASH_ADD_PTR(entries, key, entry);
    struct type *type = &entry->type;
    *type = (struct type){.lanes = 1, .size = -1, .alignment = 1, .count = -1, .source = source};
    if (source.kind == CXType_Invalid)
        return type;
    CXType canonical = clang_getCanonicalType(source);
    describe(type, canonical);
    type->space = clang_getAddressSpace(canonical);
    type->is_const = clang_isConstQualifiedType(canonical);
    type->is_volatile = clang_isVolatileQualifiedType(canonical);
    /* libclang crashes when it is asked to lay out a placeholder, such as a built-in's type. */
    if (type->category != TYPE_OTHER || canonical.kind == CXType_Atomic) {
        type->size = clang_Type_getSizeOf(source);
        type->alignment = type->size > 0                 ? clang_Type_getAlignOf(source)
                          : type->category == TYPE_ARRAY ? type->element->alignment
                                                         : 1;
    }
    return type;
}

const struct type *type_pointer_to(const struct type *element, enum space space)
{
    struct type *pointer = arena_new(2 * sizeof *pointer), *placed = pointer + 1;
    *placed = *element;
    placed->space = space;
    *pointer = (struct type){.category = TYPE_POINTER,
                             .lanes = 1,
                             .size = 8,
                             .alignment = 8,
                             .count = -1,
                             .element = placed};
    return pointer;
}

static enum CXVisitorResult add_member(CXCursor field, CXClientData members)
{
    struct member *member = arena_new(sizeof *member);
    *member = (struct member){clang_text(clang_getCursorSpelling(field)),
                              type_from(clang_getCursorType(field)),
                              clang_Cursor_getOffsetOfField(field) / 8};
    list_add(members, member);
    return CXVisit_Continue;
}

struct list type_members(const struct type *type)
{
    struct list members = {0};
    clang_Type_visitFields(clang_getCanonicalType(type->source), add_member, &members);
    return members;
}

long long type_pointers_end(const struct type *type)
{
    if (type_is_pointer(type))
        return type->size;
    if (type->category == TYPE_ARRAY) {
        long long end = type_pointers_end(type->element);
        return end && type->count > 1 ? (type->count - 1) * type->element->size + end : end;
    }
    if (type->category != TYPE_STRUCT && type->category != TYPE_UNION)
        return 0;
    struct entry *entry;
    HASH_FIND_PTR(entries, &type->source.data[0], entry);
    assert(entry);
    if (entry->pointers_end < 0) {
        struct list members = type_members(type);
        entry->pointers_end = 0;
        EACH (struct member, member, members) {
            long long end = type_pointers_end(member->type);
            if (end && member->offset + end > entry->pointers_end)
                entry->pointers_end = member->offset + end;
        }
    }
    return entry->pointers_end;
}

static const char *spell(const struct type *type, const char *dropped)
{
    if (type->source.kind == CXType_Invalid)
        return type->element ? arena_format("%s *", spell(type->element, dropped)) : "?";
    const char *in = clang_text(clang_getTypeSpelling(type->source));
    char *spelling = arena_new(strlen(in) + 1), *out = spelling;
    while (*in) {
        size_t length = word_length(in);
        if (length && strstr(dropped, arena_format(" %.*s ", (int)length, in))) {
            in += length + (in[length] == ' ');
            continue;
        }
        length += !length;
        out = mempcpy(out, in, length);
        in += length;
    }
    return spelling;
}

const char *type_bare_name(const struct type *type)
{
    return spell(type, " __private __generic __global __local __constant const volatile restrict ");
}

const char *type_plain_name(const struct type *type)
{
    return type_bare_name(type_from(clang_getCanonicalType(type->source)));
}

const char *type_full_name(const struct type *type)
{
    return spell(type, " __private __generic ");
}
