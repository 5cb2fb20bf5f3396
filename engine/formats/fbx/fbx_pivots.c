#include "formats/fbx/fbx_pivots.h"

#include <assimp/cimport.h>

static constexpr char HELPER_INFIX[] = "_$AssimpFbx$_";

// From the parent to the model.
static const char *const FACTORS[] = {
    "Translation",         "RotationOffset",       "RotationPivot",     "PreRotation",     "Rotation",
    "PostRotation",        "RotationPivotInverse", "ScalingOffset",     "ScalingPivot",    "Scaling",
    "ScalingPivotInverse", "GeometricTranslation", "GeometricRotation", "GeometricScaling"};

bool fbx_is_helper_node(const struct aiNode *node) {
    return strstr(node->mName.data, HELPER_INFIX);
}

// The index in FACTORS of a helper's name, or -1.
static int get_factor(const char *name) {
    const char *infix = strstr(name, HELPER_INFIX);
    for (int i = 0; infix && i < (int)G_N_ELEMENTS(FACTORS); i++)
        if (strcmp(infix + strlen(HELPER_INFIX), FACTORS[i]) == 0)
            return i;
    return -1;
}

// The helper above `node` in its chain, or nullptr.
static struct aiNode *get_previous_helper(const struct aiNode *node) {
    return node->mParent && get_factor(node->mParent->mName.data) >= 0 ? node->mParent : nullptr;
}

Affine3d fbx_get_geometric_transform(const struct aiNode *model) {
    Affine3d transform = AFFINE_IDENTITY;
    for (const struct aiNode *helper = get_previous_helper(model); helper;
         helper = get_previous_helper(helper)) {
        Affine3d factor = affine_from_assimp(&helper->mTransformation);
        if (g_str_has_prefix(FACTORS[get_factor(helper->mName.data)], "Geometric"))
            transform = affine_multiply(&factor, transform);
    }
    return transform;
}

static void replace_child(struct aiNode *parent, const struct aiNode *old_child, struct aiNode *new_child) {
    for (unsigned i = 0; i < parent->mNumChildren; i++)
        if (parent->mChildren[i] == old_child)
            parent->mChildren[i] = new_child;
    new_child->mParent = parent;
}

// An identity factor has a helper only if the last clip that animates the model animates that factor.
static void insert_missing_helper(GHashTable *nodes, const struct aiString *name) {
    int factor = get_factor(name->data);
    g_autofree char *model_name =
        g_strndup(name->data, (size_t)(strstr(name->data, HELPER_INFIX) - name->data));
    struct aiNode *child = g_hash_table_lookup(nodes, model_name);
    if (!child)
        return;
    while (get_previous_helper(child) && get_factor(child->mParent->mName.data) > factor)
        child = child->mParent;
    // Like the rest of assimp's scene, it lives until the process exits.
    struct aiNode *helper = g_new0(struct aiNode, 1);
    helper->mName = *name;
    aiIdentityMatrix4(&helper->mTransformation);
    helper->mChildren = g_memdup2(&child, sizeof(struct aiNode *));
    helper->mNumChildren = 1;
    replace_child(child->mParent, child, helper);
    child->mParent = helper;
    g_hash_table_insert(nodes, helper->mName.data, helper);
}

// A channel on the model itself has the post-rotation where the transform has its inverse, which the helper
// holds.
static void correct_post_rotation(const struct aiNode *model, struct aiNodeAnim *channel) {
    for (const struct aiNode *helper = get_previous_helper(model); helper;
         helper = get_previous_helper(helper)) {
        if (strcmp(FACTORS[get_factor(helper->mName.data)], "PostRotation") != 0)
            continue;
        struct aiQuaternion inverse;
        aiDecomposeMatrix(&helper->mTransformation, &(struct aiVector3D){}, &inverse, &(struct aiVector3D){});
        for (unsigned i = 0; i < channel->mNumRotationKeys; i++) {
            aiQuaternionMultiply(&channel->mRotationKeys[i].mValue, &inverse);
            aiQuaternionMultiply(&channel->mRotationKeys[i].mValue, &inverse);
        }
    }
}

// A channel on the model itself holds the whole transform, so the helpers would apply it twice.
static void collapse_chain(struct aiNode *model) {
    for (struct aiNode *helper = get_previous_helper(model); helper; helper = get_previous_helper(model)) {
        aiMultiplyMatrix4(&helper->mTransformation, &model->mTransformation);
        model->mTransformation = helper->mTransformation;
        replace_child(helper->mParent, helper, model);
    }
}

// Without recursion, since the depth is not yet checked.
static void index_nodes(GHashTable *nodes, struct aiNode *root) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, root);
    for (guint i = 0; i < queue->len; i++) {
        struct aiNode *node = queue->pdata[i];
        for (unsigned child = 0; child < node->mNumChildren; child++)
            g_ptr_array_add(queue, node->mChildren[child]);
        if (node != root)
            g_hash_table_insert(nodes, node->mName.data, node);
    }
}

void fbx_repair_pivot_chains(const struct aiScene *scene) {
    g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) animated_models = g_ptr_array_new();
    index_nodes(nodes, scene->mRootNode);
    for (unsigned clip = 0; clip < scene->mNumAnimations; clip++) {
        for (unsigned i = 0; i < scene->mAnimations[clip]->mNumChannels; i++) {
            struct aiNodeAnim *channel = scene->mAnimations[clip]->mChannels[i];
            struct aiNode *node = g_hash_table_lookup(nodes, channel->mNodeName.data);
            if (!node && get_factor(channel->mNodeName.data) >= 0) {
                insert_missing_helper(nodes, &channel->mNodeName);
            } else if (node && !fbx_is_helper_node(node)) {
                correct_post_rotation(node, channel);
                g_ptr_array_add(animated_models, node);
            }
        }
    }
    for (guint i = 0; i < animated_models->len; i++)
        collapse_chain(animated_models->pdata[i]);
}
